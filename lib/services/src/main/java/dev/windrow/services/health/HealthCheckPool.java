package dev.windrow.services.health;

import dev.windrow.table.Platform;
import dev.windrow.table.Tables;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Checks tables side by side, in the order in which they come. A slow check gives up its place to
 * the next, so a table that hangs holds up no other. Thread-safe.
 */
public final class HealthCheckPool implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMillis(250);

  /** Each check holds a table's listing, so this bounds the memory. */
  private static final int MOST_SLOW = 8;

  private static final int MOST_OVERDUE = 64;

  /**
   * One check.
   *
   * @param timely has the report, or at the timeout one which says that the table does not answer
   * @param finished has the report, however long that takes
   */
  public record Check(
      String location,
      CompletableFuture<TableHealth> timely,
      CompletableFuture<TableHealth> finished) {}

  private final int width;
  private final Duration timeout;
  private final Platform platform;
  private final Function<String, TableHealth> check;
  private final Map<Check, Long> startNanos = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor threads;
  private final Platform.Repetition watch;

  /** The width is how many checks run at once while none is slow. */
  public HealthCheckPool(Tables tables, int width, Function<String, TableHealth> check) {
    this.width = width;
    this.timeout = tables.settings().get(HealthSettings.TIMEOUT);
    this.platform = tables.platform();
    this.check = check;
    this.threads =
        new ThreadPoolExecutor(
            width,
            width,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "windrow-health");
              thread.setDaemon(true);
              return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    this.watch = Platform.system().repeat(PATIENCE, this::makeRoom);
  }

  public Check submit(String location) {
    Check next = new Check(location, new CompletableFuture<>(), new CompletableFuture<>());
    threads.execute(() -> run(next));
    return next;
  }

  private void run(Check running) {
    startNanos.put(running, System.nanoTime());
    try {
      TableHealth health = check.apply(running.location());
      running.timely().complete(health);
      running.finished().complete(health);
    } catch (RuntimeException | Error failure) {
      running.timely().completeExceptionally(failure);
      running.finished().completeExceptionally(failure);
    } finally {
      startNanos.remove(running);
    }
  }

  private void makeRoom() {
    int slow = 0;
    int overdue = 0;
    for (Map.Entry<Check, Long> running : startNanos.entrySet()) {
      Duration age = Duration.ofNanos(System.nanoTime() - running.getValue());
      if (age.compareTo(timeout) > 0) {
        overdue++;
        running.getKey().timely().complete(unanswered(running.getKey().location()));
      } else if (age.compareTo(PATIENCE) > 0) {
        slow++;
      }
    }
    int size = width + Math.min(slow, MOST_SLOW) + Math.min(overdue, MOST_OVERDUE);
    if (size != threads.getCorePoolSize()) {
      threads.setMaximumPoolSize(Math.max(size, threads.getCorePoolSize()));
      threads.setCorePoolSize(size);
      threads.setMaximumPoolSize(size);
    }
  }

  private TableHealth unanswered(String location) {
    return TableHealth.unread(
        location,
        platform.now(),
        HealthFinding.problem(
            FindingKind.UNREADABLE,
            "%s did not answer in time.".formatted(location),
            "Check its storage. If the table is only very large, raise %s."
                .formatted(HealthSettings.TIMEOUT.key())));
  }

  @Override
  public void close() {
    watch.close();
    threads.shutdownNow();
  }
}
