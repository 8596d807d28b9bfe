package dev.windrow.events.lanes;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A job of a {@link TableWorkerPool}. Its CPU use shows whether it is computing, waiting or hung.
 * Time is counted in samples, so that pausing the process does not make a job look hung.
 */
public final class MonitoredJob<T> {
  static final Duration SAMPLE = Duration.ofMillis(250);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** Polling for a lock takes less than this share of a core, and reading a table takes more. */
  private static final long COMPUTING_NANOS = SAMPLE.toNanos() / 50;

  /** After half a minute a job stops counting as computing, so an endless loop blocks no other. */
  private static final int LONGEST_COMPUTING_SAMPLES = 120;

  private static final Duration GRACE_AT_STOP = Duration.ofSeconds(5);

  private final Supplier<T> work;
  private final CompletableFuture<T> result = new CompletableFuture<>();
  private final AtomicInteger stillSamples = new AtomicInteger();
  private final AtomicInteger quietSamples = new AtomicInteger();
  private volatile long threadId;
  private volatile boolean isComputing = true;
  private long processorNanos;
  private int samples;

  MonitoredJob(Supplier<T> work) {
    this.work = work;
  }

  public boolean isDone() {
    return result.isDone();
  }

  /** Whether the job's thread has used no CPU at all for this long. */
  public boolean isStalledFor(Duration time) {
    return !isDone() && stillSamples.get() > samplesIn(time);
  }

  /** Waits until the job ends or has stalled for this long. Returns whether it ended. */
  public boolean await(Duration stallLimit) {
    while (!isDone() && !isStalledFor(stallLimit)) {
      awaitBriefly();
    }
    return isDone();
  }

  /** Returns the finished job's result, or rethrows its failure. */
  public T result() {
    try {
      return result.join();
    } catch (CompletionException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(wrapped.getCause());
    }
  }

  /** Records progress that the job made on other threads, whose CPU use is not sampled. */
  void noteProgress() {
    stillSamples.set(0);
    quietSamples.set(0);
  }

  /** Whether the job has neither computed nor recorded progress for this long. */
  boolean hasBeenQuiet(Duration time) {
    return !isDone() && quietSamples.get() > samplesIn(time);
  }

  boolean isComputing() {
    return isComputing;
  }

  void awaitAtStop() {
    await(GRACE_AT_STOP);
  }

  void awaitBriefly() {
    try {
      result.get(SAMPLE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException | CancellationException keptForResult) {
      // The caller learns the outcome from result().
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped while waiting for a table.");
    }
  }

  void run() {
    threadId = Thread.currentThread().getId();
    try {
      result.complete(work.get());
    } catch (RuntimeException | Error failure) {
      result.completeExceptionally(failure);
    }
  }

  /** Samples the job's CPU use. One thread calls this once per {@link #SAMPLE}. */
  void sample() {
    if (threadId == 0) {
      return;
    }
    long now = THREADS.getThreadCpuTime(threadId);
    long used = now - processorNanos;
    processorNanos = now;
    if (samples++ > 0 && now >= 0) { // The time is negative if the JVM cannot tell.
      stillSamples.updateAndGet(count -> used == 0 ? count + 1 : 0);
      quietSamples.updateAndGet(count -> used < COMPUTING_NANOS ? count + 1 : 0);
      isComputing = used >= COMPUTING_NANOS && samples < LONGEST_COMPUTING_SAMPLES;
    }
  }

  /** Every busy table asks several times a second, and Duration divides with big decimals. */
  private static long samplesIn(Duration time) {
    return time.toMillis() / SAMPLE.toMillis();
  }
}
