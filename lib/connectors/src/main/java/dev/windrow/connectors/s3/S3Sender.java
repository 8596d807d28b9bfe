package dev.windrow.connectors.s3;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.RequestCounts;
import dev.windrow.table.storage.RequestCounts.Kind;
import dev.windrow.table.storage.StorageException.Contention;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Sends one table's requests, counts them, and repeats those that may yet succeed. */
record S3Sender(S3Bucket bucket, RequestCounts counts) {
  private static final int CONFLICT_TRIES = 10;
  private static final int NOT_FOUND = 404;
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;

  /** A request about one item of many. */
  interface Request<T, R> {
    R send(T item) throws IOException;
  }

  <T> T send(Kind kind, String key, CallableRaisingIOE<T> request) throws IOException {
    return despiteContention(() -> sendUnlessContended(kind, key, request));
  }

  /** Gives nothing if the object or the upload does not exist. */
  <T> Optional<T> unlessMissing(Kind kind, String key, CallableRaisingIOE<T> request)
      throws IOException {
    return send(
        kind,
        key,
        () -> {
          try {
            return Optional.of(request.apply());
          } catch (S3Exception refused) {
            if (isMissing(refused)) {
              return Optional.empty();
            }
            throw refused;
          }
        });
  }

  /** S3A tries again after a lost connection, a 500 or a 503, and gives up at a 409. */
  <T> T sendUnlessContended(Kind kind, String key, CallableRaisingIOE<T> request)
      throws IOException {
    try {
      return bucket.retries.retry(
          "request",
          key,
          true,
          () -> {
            counts.addRequest(kind);
            return request.apply();
          });
    } catch (IOException failure) {
      if (failure.getCause() instanceof S3Exception refused
          && (refused.statusCode() == CONFLICT
              || "ConditionalRequestConflict".equals(codeOf(refused)))) {
        throw new Contention(refused);
      }
      throw failure;
    }
  }

  /** Repeats work that meets a 409, after random pauses that add up to about two seconds. */
  <T> T despiteContention(CallableRaisingIOE<T> work) throws IOException {
    for (int tries = 1; tries < CONFLICT_TRIES; tries++) {
      try {
        return work.apply();
      } catch (Contention contended) {
        pause(ThreadLocalRandom.current().nextLong(1 + tries * bucket.pauseMillis));
      }
    }
    return work.apply();
  }

  /** Sends a request for each item, side by side, and gives the answers in the items' order. */
  <T, R> List<R> each(Collection<T> items, Request<T, R> request) throws IOException {
    try {
      return new ParallelRequests(bucket.parallelRequests)
          .map(items, item -> unchecked(() -> request.send(item)));
    } catch (UncheckedIOException failure) {
      throw requireNonNull(failure.getCause());
    }
  }

  static <T> CompletableFuture<T> start(CallableRaisingIOE<T> request) {
    return ParallelRequests.start(() -> unchecked(request));
  }

  static <T> T await(CompletableFuture<T> request) throws IOException {
    try {
      return ParallelRequests.await(request);
    } catch (UncheckedIOException failure) {
      throw requireNonNull(failure.getCause());
    }
  }

  /** Whether the server has found the condition of a request to hold. */
  static boolean isAccepted(CallableRaisingIOE<?> conditional) throws IOException {
    try {
      conditional.apply();
      return true;
    } catch (S3Exception refused) {
      // A completion reports its failure in the body of a 200.
      if (refused.statusCode() == PRECONDITION_FAILED
          || "PreconditionFailed".equals(codeOf(refused))
          || isMissing(refused)) {
        return false;
      }
      throw refused;
    }
  }

  static String range(long position, long count) {
    return "bytes=" + position + "-" + (position + count - 1);
  }

  static InterruptedIOException stopped() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("stopped");
  }

  private static <T> T unchecked(CallableRaisingIOE<T> request) {
    try {
      return request.apply();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static boolean isMissing(S3Exception refused) {
    return "NoSuchUpload".equals(codeOf(refused))
        || (refused.statusCode() == NOT_FOUND && !"NoSuchBucket".equals(codeOf(refused)));
  }

  private static @Nullable String codeOf(S3Exception refused) {
    return refused.awsErrorDetails() == null ? null : refused.awsErrorDetails().errorCode();
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException stopping) {
      throw stopped();
    }
  }
}
