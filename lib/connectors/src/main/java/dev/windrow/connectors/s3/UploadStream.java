package dev.windrow.connectors.s3;

import dev.windrow.connectors.s3.S3Uploads.Upload;
import dev.windrow.table.Interrupts;
import dev.windrow.table.storage.StagedOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Writes an object, and uploads its full parts in the background while the caller goes on. With a
 * target, it leaves a {@link StagedUpload} of that target.
 */
final class UploadStream extends StagedOutput {
  private static final int FIRST_BUFFER_BYTES = 8 << 10;

  private final S3Api s3;
  private final String key;
  private final Optional<String> target;
  private final String ticket;
  private final UUID write = UUID.randomUUID();
  private final List<CompletableFuture<String>> parts = new ArrayList<>();
  private @Nullable CompletableFuture<Upload> upload;
  private @Nullable ByteArrayOutputStream footer;
  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
  private int buffered;
  private long length;
  private boolean isClosed;

  UploadStream(S3Api s3, String key, Optional<String> target) {
    this.s3 = s3;
    this.key = key;
    this.target = target;
    this.ticket = Tickets.newKey(key);
  }

  @Override
  public void beginFooter() {
    footer = target.isPresent() ? new ByteArrayOutputStream() : null;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    if (isClosed) {
      throw new IOException("it is closed");
    }
    int partBytes = s3.bucket().partBytes;
    for (int done = 0; done < count; ) {
      if (buffered == partBytes) {
        sendPart();
        buffer = new byte[partBytes];
      }
      int step = Math.min(count - done, partBytes - buffered);
      if (buffered + step > buffer.length) {
        buffer =
            Arrays.copyOf(buffer, Math.min(partBytes, Math.max(buffered + step, 2 * buffered)));
      }
      System.arraycopy(bytes, offset + done, buffer, buffered, step);
      buffered += step;
      done += step;
    }
    length += count;
    if (footer != null) {
      footer.write(bytes, offset, count);
    }
  }

  @Override
  public void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try {
      finish();
    } catch (IOException | RuntimeException failure) {
      Interrupts.runDeferred(() -> abort(failure));
      throw failure instanceof IOException known ? known : new IOException(failure);
    }
  }

  private void finish() throws IOException {
    if (upload == null && target.isEmpty()) {
      s3.objects().put(key, buffer, buffered, Map.of(ObjectHead.WRITE_ID, write.toString()));
      return;
    }
    sendPart();
    List<String> tags = new ArrayList<>();
    for (CompletableFuture<String> part : parts) {
      tags.add(S3Sender.await(part));
    }
    Upload filled = S3Sender.await(upload());
    if (target.isPresent()) {
      StagedUpload.write(
          s3,
          key,
          length,
          footer == null ? new ByteArrayOutputStream() : footer,
          new StagedUpload.Note(
              filled.key(), filled.id(), write.toString(), ticket.substring(key.length()), tags));
    } else if (!s3.uploads().complete(filled, tags) && !s3.objects().isWrittenBy(key, write)) {
      throw new IOException("its upload was aborted (NoSuchUpload)");
    }
  }

  /**
   * Hands the buffer over to a request. It waits while too many parts of any file are under way.
   */
  private void sendPart() throws IOException {
    for (CompletableFuture<String> earlier : parts) {
      if (earlier.isCompletedExceptionally()) {
        S3Sender.await(earlier);
      }
    }
    CompletableFuture<Upload> begun = upload();
    try {
      s3.bucket().partsInFlight.acquire();
    } catch (InterruptedException stopping) {
      throw S3Sender.stopped();
    }
    byte[] content = buffer;
    int count = buffered;
    int number = parts.size() + 1;
    buffered = 0;
    parts.add(
        S3Sender.start(
            () -> {
              try {
                return s3.uploads().putPart(S3Sender.await(begun), number, content, count);
              } finally {
                s3.bucket().partsInFlight.release();
              }
            }));
  }

  private CompletableFuture<Upload> upload() {
    if (upload == null) {
      upload = S3Sender.start(this::begin);
    }
    return upload;
  }

  /** The ticket precedes the parts, so that deleting the file aborts a dead writer's upload. */
  private Upload begin() throws IOException {
    Upload begun = s3.uploads().begin(target.orElse(key), write);
    if (target.isPresent()) {
      new Tickets(s3).write(ticket, begun);
    }
    return begun;
  }

  private void abort(Exception cause) {
    parts.forEach(part -> part.exceptionally(failure -> "").join());
    try {
      if (upload != null && !upload.isCompletedExceptionally()) {
        s3.uploads().abort(S3Sender.await(upload));
      }
    } catch (IOException leftBehind) {
      cause.addSuppressed(leftBehind);
    }
  }
}
