package dev.windrow.connectors.s3;

import dev.windrow.connectors.s3.S3Uploads.Upload;
import dev.windrow.table.storage.StorageException.Contention;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * A draft that is an open upload of its target. All that lies at the draft's path is the ticket,
 * whose deletion aborts the upload.
 */
final class S3Draft {
  private final S3Api s3;
  private final String ticket;
  private final byte[] content;
  private final UUID write = UUID.randomUUID();
  private final Upload upload;
  private List<String> parts = List.of();
  private boolean isCompleted;

  S3Draft(S3Api s3, String key, String target, byte[] content) throws IOException {
    this.s3 = s3;
    this.ticket = Tickets.newKey(key);
    this.content = content;
    this.upload = s3.uploads().begin(target, write);
  }

  /** Writes the ticket and the content side by side. */
  void write() throws IOException {
    CompletableFuture<List<String>> filling = S3Sender.start(() -> fill(upload));
    try {
      new Tickets(s3).write(ticket, upload);
    } finally {
      parts = S3Sender.await(filling);
    }
  }

  boolean publish() throws IOException {
    S3AtomicMoves moves = new S3AtomicMoves(s3);
    try {
      isCompleted = s3.uploads().completeIfAbsent(upload, parts);
      return isCompleted || moves.hasLanded(ticket, upload.key(), write);
    } catch (Contention spoilt) {
      // Another upload is needed, and the first ticket stands in for its source.
      return moves.publish(ticket, upload.key(), write, this::fill);
    }
  }

  /** The ticket stays unless the upload has ended, so that the next holder of the lock ends it. */
  void discard() throws IOException {
    if (!isCompleted) {
      s3.uploads().abort(upload);
    }
    s3.objects().delete(List.of(ticket));
  }

  private List<String> fill(Upload empty) throws IOException {
    return List.of(s3.uploads().putPart(empty, 1, content, content.length));
  }
}
