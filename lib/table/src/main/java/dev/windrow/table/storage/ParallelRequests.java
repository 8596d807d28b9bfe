package dev.windrow.table.storage;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Sends requests that do not depend on each other side by side. The caller's thread takes part, so
 * with a limit of one they simply run in their order.
 */
public record ParallelRequests(int limit) {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "windrow-request");
            thread.setDaemon(true);
            return thread;
          });

  public static ParallelRequests to(Storage storage) {
    return new ParallelRequests(storage.parallelRequests());
  }

  /** Starts one request in the background. */
  public static <T> CompletableFuture<T> start(Supplier<T> request) {
    return CompletableFuture.supplyAsync(request, THREADS);
  }

  /** Waits for a request, and throws its failure as it was. */
  public static <T> T await(CompletableFuture<T> request) {
    try {
      return request.join();
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }

  /**
   * Gives the answers in the order of the items. After a failure no more requests begin, and it is
   * thrown once the running ones have ended.
   */
  public <T, R> List<R> map(Collection<T> items, Function<T, R> request) {
    List<T> listed = List.copyOf(items);
    AtomicReferenceArray<R> answers = new AtomicReferenceArray<>(listed.size());
    AtomicInteger next = new AtomicInteger();
    Supplier<Boolean> lane =
        () -> {
          try {
            for (int index; (index = next.getAndIncrement()) < listed.size(); ) {
              answers.set(index, request.apply(listed.get(index)));
            }
            return true;
          } finally {
            next.set(listed.size());
          }
        };
    List<CompletableFuture<Boolean>> others =
        IntStream.range(1, Math.min(limit, listed.size())).mapToObj(other -> start(lane)).toList();
    try {
      boolean unused = lane.get();
    } finally {
      others.forEach(other -> other.exceptionally(failure -> false).join());
    }
    others.forEach(ParallelRequests::await);
    return IntStream.range(0, listed.size()).mapToObj(answers::get).toList();
  }

  public <T> void forEach(Collection<T> items, Consumer<T> request) {
    List<T> unused =
        map(
            items,
            item -> {
              request.accept(item);
              return item;
            });
  }
}
