package dev.windrow.embedded;

import dev.windrow.planner.worker.Planner;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.Proposal;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import java.util.List;

/**
 * Proposes the plan of a command or an inline service, which has no memory of earlier plans.
 *
 * @param planner schedules the proposal with the same exclusions
 * @param damage one sentence for each damaged slice that the proposal leaves out
 */
public record CommandPlanner(Planner planner, Proposal proposal, List<String> damage) {
  /** Leaves hot files for later, unless there is nothing else to do. Writes nothing. */
  public static CommandPlanner aroundWriters(Table table, PlanKind kind, Timeline timeline) {
    HotGroups hot = kind.newTrigger().hotGroups(table, timeline);
    CommandPlanner cold = propose(table, kind, timeline, Exclusions.NONE.with(hot));
    return cold.proposal.isEmpty() && !hot.isEmpty() ? ofAll(table, kind, timeline) : cold;
  }

  static CommandPlanner ofAll(Table table, PlanKind kind, Timeline timeline) {
    return propose(table, kind, timeline, Exclusions.NONE);
  }

  /** A damaged slice that is a group of its own costs only itself. Any other damage is refused. */
  private static CommandPlanner propose(
      Table table, PlanKind kind, Timeline timeline, Exclusions first) {
    for (Exclusions exclusions = first; ; ) {
      Planner planner = new Planner(table, kind, kind.proposer(table, exclusions));
      try {
        return new CommandPlanner(
            planner, planner.propose(timeline), List.copyOf(exclusions.damaged().values()));
      } catch (DamagedInputsException damage) {
        if (!kind.hasSingleSliceGroups()) {
          throw damage;
        }
        exclusions = exclusions.with(damage);
      }
    }
  }
}
