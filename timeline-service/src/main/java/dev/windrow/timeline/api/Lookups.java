package dev.windrow.timeline.api;

import dev.windrow.table.TransientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Reads tables on threads of its own, so that storage that hangs costs one thread for each question
 * and not one for each request.
 */
final class Lookups implements AutoCloseable {
  private static final int MAX_OPEN_PER_TABLE = 16;

  private record Question(String table, String text) {}

  private final Map<Question, CompletableFuture<Record>> open = new HashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "windrow-api");
            thread.setDaemon(true);
            return thread;
          });

  /** Those who ask the same while it is open share one answer. */
  synchronized CompletableFuture<Record> ask(
      String table, String text, Supplier<? extends Record> work) {
    open.values().removeIf(CompletableFuture::isDone);
    Question question = new Question(table, text);
    if (!open.containsKey(question)
        && open.keySet().stream().filter(other -> other.table().equals(table)).count()
            >= MAX_OPEN_PER_TABLE) {
      return CompletableFuture.failedFuture(
          new TransientException(table + " has too many requests open. Try again."));
    }
    return open.computeIfAbsent(
        question, first -> CompletableFuture.supplyAsync(work::get, threads));
  }

  /** What the work gave or threw, or nothing if it is still going. */
  static Optional<Record> await(CompletableFuture<Record> answer, Duration patience) {
    try {
      return Optional.of(answer.get(patience.toNanos(), TimeUnit.NANOSECONDS));
    } catch (TimeoutException slow) {
      return Optional.empty();
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(failed);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new TransientException("The service is stopping.", stopping);
    }
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
