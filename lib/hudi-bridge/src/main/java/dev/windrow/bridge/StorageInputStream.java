package dev.windrow.bridge;

import dev.windrow.table.storage.RandomInput;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** A file as Hadoop's stream. Short reads share a request. */
final class StorageInputStream extends FSInputStream {
  private static final int BUFFER_BYTES = 1 << 20;

  private final RandomInput file;
  private byte[] buffer = new byte[0];
  private long bufferStart;
  private long position;

  StorageInputStream(RandomInput file) {
    this.file = file;
  }

  @Override
  public void seek(long to) throws IOException {
    if (to < 0 || to > file.length()) {
      throw new EOFException("Byte %d is outside a file of %d bytes".formatted(to, file.length()));
    }
    position = to;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }

  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, file.length() - position);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = Math.min(length, available());
    if (count == 0) {
      return length == 0 ? 0 : -1;
    }
    if (position < bufferStart || position + count > bufferStart + buffer.length) {
      byte[] next = new byte[Math.max(count, Math.min(BUFFER_BYTES, available()))];
      StorageFileSystem.run(() -> file.readFully(position, next, 0, next.length));
      buffer = next;
      bufferStart = position;
    }
    System.arraycopy(buffer, (int) (position - bufferStart), target, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() {
    file.close();
  }
}
