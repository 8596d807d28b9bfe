package dev.windrow.table.storage;

/** Where a reader gets its files: a {@link Storage}, or a file that lies inside another. */
public interface FileSource {
  /** Opens a file for reads at any position. */
  RandomInput open(String path);

  /** Names a file for people. */
  String locationOf(String path);
}
