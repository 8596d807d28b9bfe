package dev.windrow.services.plan;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.util.Optional;

/** Decides when one table is due for one kind of plan. It may learn from how plans end. */
public interface PlanTrigger {
  /** Whether the services should make or adopt a plan now. */
  TriggerDecision evaluate(Table table, Timeline timeline);

  /** How many more commits make a plan due, if only their count decides. */
  default Optional<Long> commitsLeft(Table table, Timeline timeline) {
    return Optional.empty();
  }

  /** When to evaluate again, if time alone can make a plan due. */
  default Optional<Duration> nextLook(Table table, Timeline timeline) {
    return Optional.empty();
  }

  /** The files that are too new for a plan made now. */
  default Optional<RecentWrites> recentWrites(Table table, Timeline timeline) {
    return Optional.empty();
  }

  /** The file groups that writers keep updating, if that matters to this kind of plan. */
  default HotGroups hotGroups(Table table, Timeline timeline) {
    return HotGroups.NONE;
  }

  /** Whether the last plan left hot files, which the next takes once the writers have rested. */
  default boolean isAwaitingHotFiles(Table table, Timeline timeline) {
    return false;
  }

  /** Notes that the last plan committed every group. */
  default void noteCompletion() {}

  /** Notes that a plan lost some or all groups. Returns whether the next will avoid the cause. */
  default boolean noteLoss(ScheduledPlan plan, Table table, Timeline timeline) {
    return false;
  }
}
