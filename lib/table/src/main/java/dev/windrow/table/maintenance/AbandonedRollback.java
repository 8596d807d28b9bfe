package dev.windrow.table.maintenance;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A pending rollback whose process died after its target had left the timeline. */
record AbandonedRollback(TimelineInstant instant, RollbackPlan plan) {
  /** Finds them among the rollbacks whose instant times pass this test. */
  static Stream<AbandonedRollback> find(
      Table table, Timeline timeline, Predicate<InstantTime> isCandidate) {
    List<TimelineInstant> stalled =
        timeline.with(Action.ROLLBACK).stream()
            .filter(rollback -> !rollback.isCompleted() && isCandidate.test(rollback.time()))
            .filter(rollback -> timeline.undoNotes(rollback).isEmpty())
            .filter(rollback -> StalledWriteDetector.isStalledService(table, rollback))
            .toList();
    return stalled.stream()
        .flatMap(
            rollback ->
                timeline.rollbacks().stream()
                    .filter(plan -> plan.time().equals(rollback.time()))
                    .filter(plan -> timeline.write(plan.target()).isEmpty())
                    .map(plan -> new AbandonedRollback(rollback, plan)));
  }
}
