package dev.windrow.planner.worker;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** The bytes of one table's plans that need an executor, by their kind. */
final class PlansInFlight {
  private final Map<PlanKind, Long> bytes = new HashMap<>();

  void add(Plan plan) {
    bytes.merge(PlanKinds.of(plan), plan.bytes(), Long::sum);
  }

  /**
   * Adds the pending plans. Only while others wait is it worth requests to ask how far they are.
   */
  void addPending(Table table, Timeline timeline, boolean isContended) {
    for (TimelineInstant pending : timeline.pendingOwnPlans()) {
      timeline
          .plan(pending)
          .filter(plan -> !isContended || needsExecutor(table, timeline, pending.time(), plan))
          .ifPresent(this::add);
    }
  }

  OptionalLong bytesOf(PlanKind kind) {
    Long own = bytes.get(kind);
    return own == null ? OptionalLong.empty() : OptionalLong.of(own);
  }

  /** A plan needs none while it waits for a writer or rests after a failure. */
  private static boolean needsExecutor(
      Table table, Timeline timeline, InstantTime time, Plan plan) {
    Staging staging = PendingPlan.stagingOf(table, time, plan);
    return staging.winnersSince().isEmpty()
        && staging.retry().filter(retry -> retry.isBackingOff(table)).isEmpty()
        && PlanKinds.of(plan).commitRules().awaitedBeforeRewrite(table, timeline, time).isEmpty();
  }
}
