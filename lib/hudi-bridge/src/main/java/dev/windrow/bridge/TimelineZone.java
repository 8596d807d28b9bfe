package dev.windrow.bridge;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;

/**
 * Holds Hudi's clock in a table's zone. Hudi keeps that zone in a static field, so updates in the
 * JVM's zone run side by side, and one that needs UTC instead runs alone.
 */
final class TimelineZone implements AutoCloseable {
  private static final ReadWriteLock CLOCK = new ReentrantReadWriteLock();

  private final Lock held;

  private TimelineZone(Lock held) {
    this.held = held;
  }

  @SuppressWarnings("LockNotBeforeTry") // Closing unlocks.
  static TimelineZone enter(HoodieTimelineTimeZone zone) {
    boolean differs =
        zone == HoodieTimelineTimeZone.UTC
            && !ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC);
    Lock lock = differs ? CLOCK.writeLock() : CLOCK.readLock();
    lock.lock();
    HoodieInstantTimeGenerator.setCommitTimeZone(differs ? zone : HoodieTimelineTimeZone.LOCAL);
    return new TimelineZone(lock);
  }

  @Override
  public void close() {
    held.unlock();
  }
}
