package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.table.storage.RandomInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** A range of a file as a buffered stream. Skipped bytes are never fetched. */
final class RangeStream extends InputStream {
  private final RandomInput file;
  private final long end;
  private final int readAheadBytes;
  private final Bytes buffer;
  private long bufferEnd;
  private int at;

  /** The stream owns the buffer until another stream is made with it. */
  RangeStream(RandomInput file, long start, long length, int readAheadBytes, Bytes buffer) {
    this.file = file;
    this.end = start + length;
    this.readAheadBytes = readAheadBytes;
    this.buffer = buffer;
    this.bufferEnd = start;
    buffer.size = 0;
  }

  /** The place in the file of the next byte. */
  long position() {
    return end - remaining();
  }

  long remaining() {
    return end - bufferEnd + (buffer.size - at);
  }

  /** Consumes bytes and returns their offset in {@link #array}, valid until the next call. */
  int take(int length) throws IOException {
    int buffered = buffer.size - at;
    if (length < 0 || length > buffered) {
      requireRemaining(length);
      int fetched = (int) Math.min(end - bufferEnd, Math.max(length - buffered, readAheadBytes));
      System.arraycopy(buffer.array, at, buffer.array, 0, buffered);
      buffer.size = buffered;
      file.readFully(bufferEnd, buffer.reserve(fetched), buffered, fetched);
      buffer.size += fetched;
      bufferEnd += fetched;
      at = 0;
    }
    at += length;
    return at - length;
  }

  byte[] array() {
    return buffer.array;
  }

  void discard(long length) throws IOException {
    requireRemaining(length);
    int buffered = (int) Math.min(length, buffer.size - at);
    at += buffered;
    bufferEnd += length - buffered;
  }

  @Override
  public int read() throws IOException {
    int offset = take(1);
    return buffer.array[offset] & 0xFF;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int start = take(length);
    System.arraycopy(buffer.array, start, target, offset, length);
    return length;
  }

  private void requireRemaining(long length) throws IOException {
    if (length < 0 || length > remaining()) {
      throw new EOFException(
          "%d bytes are announced where %d remain".formatted(length, remaining()));
    }
  }
}
