package dev.windrow.planner;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.staging.Retry;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;

/** Which plans go first. */
public final class PlanQueue {
  private PlanQueue() {}

  /**
   * Windrow's pending plans that have to end before it starts another of this kind. Compaction
   * waits for no other kind, and a compaction that has failed holds up nothing but its own files.
   */
  public static List<TimelineInstant> ahead(Plan.Kind kind, Table table, Timeline timeline) {
    return timeline.pendingOwnPlans().stream()
        .filter(
            plan ->
                plan.action() == Action.COMPACTION
                    ? Retry.afterFailure(table, plan.time()).isEmpty()
                    : kind != Plan.Kind.COMPACTION)
        .toList();
  }

  /** Compaction and clustering take turns at going first, so that a busy table gets both. */
  static List<Plan.Kind> kinds(Table table, Timeline timeline) {
    if (!table.properties().isMergeOnRead()) {
      return List.of(Plan.Kind.CLUSTERING);
    }
    boolean compactedLast =
        timeline.completedWrites().stream()
            .filter(write -> write.action() != Action.DELTA_COMMIT)
            .reduce((earlier, later) -> later)
            .filter(Timeline::isCompaction)
            .isPresent();
    return compactedLast
        ? List.of(Plan.Kind.CLUSTERING, Plan.Kind.COMPACTION, Plan.Kind.LOG_COMPACTION)
        : List.of(Plan.Kind.COMPACTION, Plan.Kind.CLUSTERING, Plan.Kind.LOG_COMPACTION);
  }
}
