package dev.windrow.rewrite.work;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.table.storage.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The one temporary file of a sort or a rewrite, which threads append to and read at once. It is
 * created on first use and goes when it is closed; on Unix it has no name even while open, so that
 * a killed process leaves nothing behind.
 */
public final class SpillFile implements AutoCloseable {
  private final Path folder;
  private final AtomicLong size = new AtomicLong();
  private @Nullable FileChannel channel;

  public SpillFile(Path folder) {
    this.folder = folder;
  }

  /** Appends the bytes, and returns their position in the file. */
  public long append(Bytes bytes) {
    return append(bytes.array, bytes.size);
  }

  /** The same for the start of an array. */
  public long append(byte[] bytes, int length) {
    long position = size.getAndAdd(length);
    ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
    try {
      while (buffer.hasRemaining()) {
        channel().write(buffer, position + buffer.position());
      }
      return position;
    } catch (IOException failure) {
      throw failed("write", failure);
    }
  }

  /** Replaces the content of {@code target}. */
  public void read(long position, int length, Bytes target) throws IOException {
    target.size = 0;
    read(position, target.reserve(length), 0, length);
    target.size = length;
  }

  public void read(long position, byte[] target, int offset, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(target, offset, length).slice();
    while (buffer.hasRemaining()) {
      if (channel().read(buffer, position + buffer.position()) < 0) {
        throw new EOFException("it ends early");
      }
    }
  }

  public StorageException failed(String verb, IOException failure) {
    return new StorageException(
        verb, "the spill file in %s (windrow.rewrite.spill.dir)".formatted(folder), failure);
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      Files.createDirectories(folder);
      channel =
          FileChannel.open(
              Files.createTempFile(folder, "windrow-sort-", ".spill"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return channel;
  }

  @Override
  public synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException failure) {
      throw failed("close", failure);
    }
  }
}
