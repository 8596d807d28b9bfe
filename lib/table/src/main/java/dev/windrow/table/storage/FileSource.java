package dev.windrow.table.storage;

/** Where a reader gets its files: a {@link Storage}, or a file that lies inside another. */
public interface FileSource {
  /** Opens a file for reads at any position. */
  RandomInput open(String path);

  /** The same for a caller that will read about this many bytes at the file's end. */
  default RandomInput openAtEnd(String path, int bytes) {
    return open(path);
  }

  /** Names a file for people. */
  String locationOf(String path);
}
