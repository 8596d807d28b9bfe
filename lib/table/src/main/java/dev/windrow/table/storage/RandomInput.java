package dev.windrow.table.storage;

/** An open file. Several threads may read it at once. */
public interface RandomInput extends AutoCloseable {
  long length();

  /** Fills {@code length} bytes of {@code target}, or throws {@link StorageException}. */
  void readFully(long position, byte[] target, int offset, int length);

  @Override
  void close();
}
