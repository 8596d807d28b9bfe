package dev.windrow.ingest;

import dev.windrow.table.Interrupts;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The writing thread: turns polls into commits, until it is told to finish or a step fails. */
final class WriteLoop implements AutoCloseable {
  private static final Duration ABORT_WAIT = Duration.ofSeconds(6);

  /**
   * Each commit rolls back the writes of dead workers, and notices a restore. Without commits, both
   * are done this often.
   */
  private static final Duration IDLE_CLEANING = Duration.ofMinutes(1);

  private final IngestContext context;
  private final Resumption start;
  private final FetchQueue queue = new FetchQueue();
  private final Thread thread = new Thread(this::run, "windrow-ingest-write");
  private volatile @Nullable Throwable failure;
  private volatile boolean hasCommitted;

  private WriteLoop(IngestContext context, Resumption start) {
    this.context = context;
    this.start = start;
  }

  static WriteLoop start(IngestContext context, Resumption start) {
    WriteLoop loop = new WriteLoop(context, start);
    loop.thread.setUncaughtExceptionHandler((failed, cause) -> loop.failure = cause);
    loop.thread.start();
    return loop;
  }

  boolean awaitRoom(Duration wait) {
    return queue.awaitRoom(wait);
  }

  void add(Fetched fetched) {
    queue.add(fetched);
  }

  /** Has the thread commit all that it was given, and end. */
  void finish() {
    queue.close();
  }

  boolean isRunning() {
    return thread.isAlive();
  }

  boolean hasCommitted() {
    return hasCommitted;
  }

  boolean awaitEnd(Duration wait) {
    try {
      thread.join(wait.toMillis());
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped during a commit.");
    }
    return !thread.isAlive();
  }

  /** Throws the failure that ended the thread, if there was one. */
  void rethrow() {
    Throwable cause = failure;
    if (cause != null) {
      throw cause instanceof RuntimeException known ? known : new IllegalStateException(cause);
    }
  }

  private void run() {
    int commitRows = context.settings.get(IngestSettings.COMMIT_ROWS);
    Duration interval = context.settings.get(IngestSettings.COMMIT_INTERVAL);
    try (Uncommitted pending = new Uncommitted(context, start, () -> hasCommitted = true)) {
      if (start.needsCommit()) {
        pending.commit();
      }
      while (!queue.isDrained()) {
        Fetched fetched =
            queue.take(pending.hasMoved() ? interval.minus(pending.age()) : IDLE_CLEANING);
        if (fetched.isEmpty() && !pending.hasMoved() && !queue.isDrained()) {
          context.table.rollBackFailedWrites();
          pending.requireSamePosition();
        }
        List<ConsumerRecord<byte[], byte[]>> left = fetched.records();
        while (pending.records() + left.size() > commitRows) {
          int fitting = (int) (commitRows - pending.records());
          pending.add(left.subList(0, fitting));
          pending.commit();
          left = left.subList(fitting, left.size());
        }
        pending.add(left);
        pending.moveTo(fetched.nextOffsets());
        if (pending.hasMoved()
            && (pending.records() == commitRows || pending.age().compareTo(interval) >= 0)) {
          pending.commit();
        }
      }
      if (pending.hasMoved()) {
        pending.commit();
      }
    }
  }

  /** Rolls back a commit that is still under way. */
  @Override
  public void close() {
    thread.interrupt();
    Interrupts.deferredDuring(() -> awaitEnd(ABORT_WAIT));
  }
}
