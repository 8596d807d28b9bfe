package dev.windrow.services.clustering;

import dev.windrow.services.plan.EarlierWrites;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the pending writes that have not yet named the files that they will change. A clustering
 * that completed under one of them could make it fail, whenever it began.
 */
final class UnnamedWrites {
  private static final int PRECEDENTS = 10;

  private UnnamedWrites() {}

  static Stream<TimelineInstant> of(PendingPlan pending) {
    return withBulkInserts(pending).filter(write -> !isOverlappingBulkInsert(pending, write));
  }

  /** The same for a bucket table, where a bulk insert too goes to the file groups that exist. */
  static Stream<TimelineInstant> withBulkInserts(PendingPlan pending) {
    Timeline timeline = pending.timeline();
    List<TimelineInstant> earlier =
        EarlierWrites.pending(pending.table(), timeline, pending.time());
    return timeline.pendingChanges().stream()
        .filter(write -> !hasNamedItsFiles(timeline, write, earlier.contains(write)));
  }

  /**
   * An overwrite names what it replaces only as it completes. Spark does not name the small files
   * that take a write's inserts, but keeps off those of the plans that the write has seen.
   */
  private static boolean hasNamedItsFiles(
      Timeline timeline, TimelineInstant write, boolean isEarlier) {
    if (write.action() == Action.REPLACE_COMMIT
        || write.state() != State.INFLIGHT
        || hasEmptyInflightFile(write)) {
      return false;
    }
    return !isEarlier
        || timeline.metadata(write).writeStats().stream()
            .noneMatch(stat -> stat.group().fileId().isEmpty() && stat.lineage().inserts() > 0);
  }

  /**
   * A bulk insert leaves its inflight file empty, so such writes could keep a plan waiting for ever
   * by following or overlapping one another. Once the plan has waited for all that began before its
   * winners were chosen, it takes a write's markers for its word, provided that no such write of
   * this table has lately changed a file group.
   */
  private static boolean isOverlappingBulkInsert(PendingPlan pending, TimelineInstant write) {
    if (write.action() == Action.REPLACE_COMMIT
        || !hasEmptyInflightFile(write)
        || pending.staging().winnersSince().filter(write.startedAt()::isAfter).isEmpty()) {
      return false;
    }
    Timeline timeline = pending.timeline();
    List<TimelineInstant> precedents =
        timeline.completedChanges().stream()
            .filter(done -> done.action() == write.action() && hasEmptyInflightFile(done))
            .sorted(Comparator.comparing(TimelineInstant::time).reversed())
            .limit(PRECEDENTS)
            .toList();
    return !precedents.isEmpty()
        && precedents.stream()
            .flatMap(done -> timeline.metadata(done).writeStats().stream())
            .allMatch(stat -> stat.lineage().previous().isEmpty() && !stat.isLog())
        && new Markers(pending.table().storage(), write.time()).announceOnlyNewGroups();
  }

  private static boolean hasEmptyInflightFile(TimelineInstant write) {
    return write.entries().stream()
        .anyMatch(entry -> entry.file().state() == State.INFLIGHT && entry.bytes() == 0);
  }
}
