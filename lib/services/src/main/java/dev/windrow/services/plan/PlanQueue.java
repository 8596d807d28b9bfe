package dev.windrow.services.plan;

import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Decides which of a table's plans go first. */
public final class PlanQueue {
  private PlanQueue() {}

  /**
   * Windrow's pending plans that must end before it starts one of this kind. A compaction waits for
   * no other kind, and a compaction that has failed holds up only its own files.
   */
  public static List<TimelineInstant> ahead(PlanKind kind, Table table, Timeline timeline) {
    return timeline.pendingOwnPlans().stream()
        .filter(
            pending ->
                PlanKinds.of(timeline.plan(pending).orElseThrow()).retriesUnderSameInstant()
                    ? PlanRetry.afterFailure(table, pending.time()).isEmpty()
                    : !kind.retriesUnderSameInstant())
        .toList();
  }

  /** The oldest of the plans that are ahead. */
  public static Optional<InstantTime> firstAhead(PlanKind kind, Table table, Timeline timeline) {
    return ahead(kind, table, timeline).stream().map(TimelineInstant::time).findFirst();
  }

  /** The kinds of plan that the table can have, in the order in which they are planned now. */
  public static List<PlanKind> kinds(Table table, Timeline timeline) {
    return PlanKinds.ALL.stream()
        .filter(kind -> kind.appliesTo(table))
        .sorted(Comparator.comparingInt(kind -> kind.priority(timeline)))
        .toList();
  }

  /** The latest plan of a kind that has completed and is still on the active timeline. */
  public static Optional<TimelineInstant> lastCompleted(PlanKind kind, Timeline timeline) {
    return timeline.completedWrites().stream()
        .filter(write -> Timeline.isCompaction(write) || write.action() == Action.REPLACE_COMMIT)
        .filter(write -> timeline.metadata(write).operation().equals(kind.storedAs().operation()))
        .reduce((earlier, later) -> later);
  }
}
