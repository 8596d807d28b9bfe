package dev.windrow.events.lanes;

import dev.windrow.table.Platform;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool that limits the jobs that compute, and with them the memory in use, but not those that
 * wait. So any number of tables can hang without taking the threads of the rest. Thread-safe.
 */
public final class Crew implements AutoCloseable {
  private static final int COMPUTING_AT_ONCE = 4;

  private final ExecutorService threads;
  private final Platform.Repetition sampling;
  private final Queue<Job<?>> waiting = new ArrayDeque<>();
  private final Set<Job<?>> running = new HashSet<>();
  private boolean isClosed;

  public Crew(String name) {
    threads =
        Executors.newCachedThreadPool(
            work -> {
              Thread thread = new Thread(work, "windrow-" + name + "-table");
              thread.setDaemon(true);
              return thread;
            });
    sampling = Platform.system().repeat(Job.SAMPLE, this::sample);
  }

  /** Jobs start in the order in which they came. */
  public synchronized <T> Job<T> submit(Supplier<T> work) {
    Job<T> job = new Job<>(work);
    waiting.add(job);
    startWhatFits();
    return job;
  }

  /** Starts no more, and waits for the jobs that have started unless they hang. */
  void finish() {
    List<Job<?>> started;
    synchronized (this) {
      isClosed = true;
      started = List.copyOf(running);
    }
    started.forEach(Job::awaitAtStop);
    close();
  }

  /** Starts no more, and waits for nothing. */
  @Override
  public synchronized void close() {
    isClosed = true;
    sampling.close();
    threads.shutdown();
  }

  private synchronized void sample() {
    running.forEach(Job::sample);
    startWhatFits();
  }

  private void startWhatFits() {
    for (Job<?> job = next(); job != null; job = next()) {
      Job<?> first = job;
      threads.execute(() -> workFrom(first));
    }
  }

  private void workFrom(Job<?> first) {
    for (Job<?> job = first; job != null; job = nextAfter(job)) {
      job.run();
    }
  }

  private synchronized @Nullable Job<?> nextAfter(Job<?> done) {
    running.remove(done);
    return next();
  }

  private @Nullable Job<?> next() {
    if (isClosed
        || waiting.isEmpty()
        || running.stream().filter(Job::isComputing).count() >= COMPUTING_AT_ONCE) {
      return null;
    }
    Job<?> job = waiting.remove();
    running.add(job);
    return job;
  }
}
