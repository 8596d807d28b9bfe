package dev.windrow.committer;

import dev.windrow.table.Table;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.util.List;

/**
 * On table version 6 an instant completes at its file's modification time, which an object store
 * does not let Windrow backdate. There a plan keeps out of the short pauses of a steady writer, who
 * may already have its next instant time, and completes while the next write runs.
 */
final class WriterRhythm {
  private static final int RECENT_WRITES = 5;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);

  private WriterRhythm() {}

  /** Whether the table's next write is probably about to begin, and could not be protected. */
  static boolean expectsUnseenWrite(Table table, Timeline timeline) {
    if (table.version().recordsCompletionTimes()
        || table.storage().supports(Capability.RENAME)
        || !timeline.pendingChanges().isEmpty()) {
      return false;
    }
    List<TimelineInstant> writes = timeline.completedChanges();
    Duration pause = Duration.ZERO;
    for (int next = Math.max(1, writes.size() - RECENT_WRITES); next < writes.size(); next++) {
      Duration between =
          Duration.between(writes.get(next - 1).modifiedAt(), writes.get(next).startedAt());
      if (between.compareTo(pause) > 0 && between.compareTo(LONGEST_PAUSE) < 0) {
        pause = between;
      }
    }
    return !pause.isZero()
        && !table
            .platform()
            .isStale(writes.get(writes.size() - 1).modifiedAt(), pause.multipliedBy(2));
  }
}
