package dev.windrow.connectors.s3;

import dev.windrow.connectors.s3.S3Uploads.Upload;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Gives S3 the two properties of a rename that the commit protocol rests on. A move never replaces
 * a file, and once its source has been deleted it has either happened or never will.
 *
 * <p>A mover begins a multipart upload, leaves one of the {@link Tickets} beside the source, fills
 * the upload, checks that the source is still there, and completes the upload. So either the mover
 * misses the source, or the deleter finds the ticket.
 */
record S3AtomicMoves(S3Api s3) {
  boolean moveIfAbsent(String from, String to) throws IOException {
    ObjectHead source = s3.objects().head(from).orElseThrow(() -> new FileNotFoundException(from));
    Optional<StagedUpload> staged = StagedUpload.of(from, source);
    if (staged.isPresent()) {
      return staged.get().complete(s3, to);
    }
    boolean isMoved =
        publish(
            from,
            to,
            UUID.randomUUID(),
            upload -> s3.uploads().copy(upload, from, source.length()));
    if (isMoved) {
      s3.objects().delete(List.of(from));
    }
    return isMoved;
  }

  /** Makes the target appear from these parts while the source exists, unless it exists itself. */
  boolean publish(String from, String to, UUID write, S3Sender.Request<Upload, List<String>> parts)
      throws IOException {
    return s3.sender().despiteContention(() -> upload(from, to, write, parts))
        || hasLanded(from, to, write);
  }

  /** Explains a refused completion. It throws if the upload was aborted. */
  boolean hasLanded(String from, String to, UUID write) throws IOException {
    return s3.objects()
        .head(to)
        .orElseThrow(() -> new FileNotFoundException(from))
        .isWrittenBy(write);
  }

  /** Whether the server confirmed the upload. Either way it has ended, and cannot land later. */
  private boolean upload(
      String from, String to, UUID write, S3Sender.Request<Upload, List<String>> filling)
      throws IOException {
    Upload upload = s3.uploads().begin(to, write);
    String ticket = Tickets.newKey(from);
    boolean completed = false;
    try {
      // The ticket precedes the parts, so that deleting the source aborts a dead mover's upload.
      new Tickets(s3).write(ticket, upload);
      List<String> parts = filling.send(upload);
      completed = s3.objects().exists(from) && s3.uploads().completeIfAbsent(upload, parts);
      return completed;
    } catch (IOException failure) {
      if (s3.objects().exists(from)) {
        throw failure;
      }
      return false; // An earlier upload of this move may have landed before the source went.
    } finally {
      if (!completed) {
        s3.uploads().abort(upload);
      }
      s3.objects().delete(List.of(ticket));
    }
  }
}
