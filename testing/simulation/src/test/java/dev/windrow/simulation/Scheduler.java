package dev.windrow.simulation;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Virtual time. One task runs at once, until it ends or sleeps, so a seed decides every
 * interleaving. Threads only hold the stacks of tasks that sleep.
 */
final class Scheduler {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "simulation");
            thread.setDaemon(true);
            return thread;
          });

  /** Starts a task, or wakes a sleeper. */
  private record Event(long time, long order, Runnable task, Semaphore sleeper) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final Semaphore drained = new Semaphore(0);
  private long now;
  private long order;
  private boolean isOver;
  private Throwable failure;

  /** Milliseconds since the start. Unlike the processes' clock it never steps back. */
  long now() {
    return now;
  }

  boolean isOver() {
    return isOver;
  }

  void after(long millis, Runnable task) {
    events.add(new Event(now + millis, order++, task, null));
  }

  /** Lets a millisecond pass and nobody else run. */
  void tick() {
    now++;
  }

  void sleep(long millis) {
    if (events.isEmpty() || events.peek().time() > now + millis) {
      now += millis;
      return;
    }
    Semaphore sleeper = new Semaphore(0);
    events.add(new Event(now + millis, order++, null, sleeper));
    THREADS.execute(this::dispatch);
    sleeper.acquireUninterruptibly();
  }

  /** Starts no further task. Sleepers wake, to find that they have died. */
  void end() {
    isOver = true;
  }

  /** Not an exception, which the code under test might catch. */
  void fail(Throwable violation) {
    if (!isOver) {
      failure = violation;
    }
    end();
  }

  void require(boolean holds, String violation, Object... details) {
    if (!holds) {
      fail(new AssertionError(violation + " " + Arrays.toString(details)));
    }
  }

  /** Runs until the end, and gives the first failure. */
  Optional<Throwable> run() {
    dispatch();
    drained.acquireUninterruptibly();
    return Optional.ofNullable(failure);
  }

  private void dispatch() {
    for (Event event = events.poll(); event != null; event = events.poll()) {
      now = Math.max(now, event.time());
      if (event.sleeper() != null) {
        event.sleeper().release();
        return;
      }
      try {
        if (!isOver) {
          event.task().run();
        }
      } catch (RuntimeException | Error unexpected) {
        fail(unexpected);
      }
    }
    drained.release();
  }
}
