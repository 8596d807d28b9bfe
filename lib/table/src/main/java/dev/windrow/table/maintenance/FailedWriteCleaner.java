package dev.windrow.table.maintenance;

import dev.windrow.table.FlinkJobs;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rolls back the writes and overwrites whose writers have died, as Hudi's lazy cleaning does. */
public final class FailedWriteCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(FailedWriteCleaner.class);

  private FailedWriteCleaner() {}

  /** The stalled writes. There are none if a Flink job may yet commit one from its checkpoint. */
  public static List<TimelineInstant> on(Table table, Timeline timeline) {
    if (timeline.with(Action.RESTORE).stream().anyMatch(restore -> !restore.isCompleted())) {
      return List.of(); // The restore undoes them.
    }
    List<TimelineInstant> stalled =
        timeline.pendingChanges().stream()
            .filter(write -> hasFailed(table, timeline, write))
            .toList();
    return stalled.isEmpty() || FlinkJobs.mayResume(table) ? List.of() : stalled;
  }

  /** File times in the future count as signs of life only until a rollback has begun. */
  private static boolean hasFailed(Table table, Timeline timeline, TimelineInstant write) {
    return timeline.unfinishedRollbackOf(write.time()).isPresent()
        ? StalledWriteDetector.isStalledService(table, write)
        : StalledWriteDetector.describe(table, write).isPresent();
  }

  /** Whether {@link #rollBack} would change anything. */
  public static boolean exist(Table table, Timeline timeline) {
    return CompletedRollback.pendingOn(timeline).isPresent()
        || !on(table, timeline).isEmpty()
        || !abandonedRollbacks(table, timeline).isEmpty();
  }

  /** Rolls back the failed writes, and takes the lock only if there are any. */
  public static void rollBack(Table table, Duration patience) {
    if (!exist(table, table.readTimeline())) {
      return;
    }
    try (Transaction transaction = Transaction.begin(table, patience)) {
      CompletedRollback.finish(transaction);
      Timeline timeline = table.readTimeline();
      for (TimelineInstant write : on(table, timeline)) {
        LOG.warn(
            "Rolling back the {} {} of {}, whose writer has gone silent.",
            write.action().word(),
            write.time(),
            table.location());
        markByListing(table, timeline, write);
        Rollback.run(transaction, write.time());
      }
      abandonedRollbacks(table, table.readTimeline())
          .forEach(plan -> Rollback.resume(transaction, plan));
    }
  }

  /** Hudi removes a write before completing its rollback. A crash in between blocks archival. */
  private static List<RollbackPlan> abandonedRollbacks(Table table, Timeline timeline) {
    return AbandonedRollback.find(table, timeline, time -> timeline.pendingMaintenance().isEmpty())
        .map(AbandonedRollback::plan)
        .filter(plan -> !table.archive().hasWrite(plan.target()))
        .toList();
  }

  /** Recreates lost markers, since unmarked files would count as committed after archival. */
  private static void markByListing(Table table, Timeline timeline, TimelineInstant write) {
    Markers markers = new Markers(table.storage(), write.time());
    if (write.state() == State.INFLIGHT && !markers.exist()) {
      DataFiles files = new DataFiles(table);
      markers.markAll(
          Stream.concat(
                  files.sharedLogsOf(write, timeline).stream(),
                  files.namedAfter(write.time()).stream())
              .toList(),
          table.version());
    }
  }
}
