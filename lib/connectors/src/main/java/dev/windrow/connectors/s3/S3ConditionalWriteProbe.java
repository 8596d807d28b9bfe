package dev.windrow.connectors.s3;

import dev.windrow.connectors.s3.S3Uploads.Upload;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.s3a.AWSUnsupportedFeatureException;
import org.jspecify.annotations.Nullable;

/**
 * Tries a server's conditional writes on an object of its own. A server may accept the conditions
 * and ignore them, which would lose commits in silence.
 */
record S3ConditionalWriteProbe(S3Api s3, String key) {
  /** What the server gets wrong, if anything, in words that follow "the server". */
  Optional<String> findFlaw() throws IOException {
    boolean hasPassed = false;
    try {
      String flaw = s3.sender().despiteContention(this::firstFlaw);
      hasPassed = flaw == null;
      return Optional.ofNullable(flaw);
    } catch (AWSUnsupportedFeatureException refused) {
      return Optional.of("does not implement conditional writes");
    } finally {
      if (!hasPassed) {
        s3.objects().delete(List.of(key));
      }
    }
  }

  /** A server without a flaw has no object left at the end. */
  private @Nullable String firstFlaw() throws IOException {
    UUID write = UUID.randomUUID();
    // The first answer proves nothing, since a retried write can conflict with itself.
    s3.objects().putIf(key, Optional.empty(), new byte[] {1}, write);
    if (s3.objects().putIf(key, Optional.empty(), new byte[] {2}, write)) {
      return "ignores If-None-Match";
    }
    if (s3.objects().putIf(key, Optional.of("\"" + "0".repeat(32) + "\""), new byte[] {3}, write)) {
      return "ignores If-Match";
    }
    Upload upload = s3.uploads().begin(key, write);
    List<String> parts;
    try {
      parts = s3.uploads().copy(upload, key, 1);
      if (s3.uploads().completeIfAbsent(upload, parts)) {
        return "ignores If-None-Match when it completes a multipart upload";
      }
    } finally {
      s3.uploads().abort(upload);
    }
    s3.objects().delete(List.of(key));
    return s3.sender().despiteContention(() -> s3.uploads().completeIfAbsent(upload, parts))
        ? "completes a multipart upload that was aborted"
        : null;
  }
}
