package dev.windrow.server.api;

import dev.windrow.table.failure.TransientException;
import io.micrometer.core.instrument.util.NamedThreadFactory;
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
 * Runs API requests on its own threads and merges identical ones, so that hanging storage blocks
 * one thread for each distinct request, however often clients repeat it.
 */
final class RequestPool implements AutoCloseable {
  private static final int MAX_RUNNING_PER_TABLE = 16;

  private record RequestKey(String table, String text, long changesBefore) {}

  private final Map<RequestKey, CompletableFuture<Record>> running = new HashMap<>();
  private final Map<String, Long> changes = new HashMap<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new NamedThreadFactory("windrow-api"));

  /** Starts the work, or returns the future of an identical request that is still running. */
  synchronized CompletableFuture<Record> submit(
      String table, String text, Supplier<? extends Record> work) {
    running.values().removeIf(CompletableFuture::isDone);
    RequestKey key = new RequestKey(table, text, changes.getOrDefault(table, 0L));
    if (!running.containsKey(key)
        && running.keySet().stream().filter(other -> other.table().equals(table)).count()
            >= MAX_RUNNING_PER_TABLE) {
      return CompletableFuture.failedFuture(
          new TransientException(table + " has too many requests open. Try again."));
    }
    return running.computeIfAbsent(key, first -> CompletableFuture.supplyAsync(work::get, threads));
  }

  /** Keeps later requests about a table from sharing the work of those that began before now. */
  synchronized void noteChange(String table) {
    changes.merge(table, 1L, Long::sum);
  }

  /** Returns the work's result or rethrows its failure. The result is empty after a timeout. */
  static Optional<Record> await(CompletableFuture<Record> result, Duration timeout) {
    try {
      return Optional.of(result.get(timeout.toNanos(), TimeUnit.NANOSECONDS));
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
