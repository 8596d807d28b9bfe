package dev.windrow.table.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Writes a local file, and forces it to disk on close. A large file is forced along the way too, so
 * that little is left to wait for.
 */
final class DurableOutput extends OutputStream {
  /** The JDK copies each write through a native buffer of its size, which the thread keeps. */
  private static final int MAX_WRITE_BYTES = 1 << 20;

  private static final long EARLY_FORCE_BYTES = 8L << 20;

  private final FileChannel channel;
  private long unforcedBytes;

  /**
   * The system reports a failed write to one force only, so a failure here has to reach {@link
   * #close}.
   */
  private CompletableFuture<Optional<IOException>> earlyForce =
      CompletableFuture.completedFuture(Optional.empty());

  DurableOutput(Path file) throws IOException {
    channel = FileChannel.open(file, CREATE, TRUNCATE_EXISTING, WRITE);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      done +=
          channel.write(
              ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, MAX_WRITE_BYTES)));
    }
    unforcedBytes += length;
    if (unforcedBytes >= EARLY_FORCE_BYTES && earlyForce.isDone()) {
      awaitEarlyForce();
      unforcedBytes = 0;
      earlyForce = ParallelRequests.start(this::force);
    }
  }

  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      try (channel) {
        awaitEarlyForce();
        channel.force(false);
      }
    }
  }

  private Optional<IOException> force() {
    try {
      channel.force(false);
      return Optional.empty();
    } catch (IOException failure) {
      return Optional.of(failure);
    }
  }

  private void awaitEarlyForce() throws IOException {
    Optional<IOException> failure = earlyForce.join();
    if (failure.isPresent()) {
      throw new IOException(failure.get().getMessage(), failure.get());
    }
  }
}
