package dev.windrow.planner;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.PlanCodec;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Takes up the clustering plans that a Hudi writer scheduled and has not begun to run. */
public record HudiPlans(Table table) {
  /** The oldest that Windrow can carry out, unless a plan of its own comes first. */
  public Optional<TimelineInstant> next(Timeline timeline) {
    if (!table.settings().get(PlannerSettings.RUNS_HUDI_PLANS)
        || !timeline.pendingOwnPlans().isEmpty()) {
      return Optional.empty();
    }
    return timeline.pendingWrites().stream()
        .filter(instant -> instant.state() == State.REQUESTED)
        .filter(instant -> timeline.clusteringPlan(instant).filter(HudiPlans::isPlain).isPresent())
        .filter(instant -> timeline.bytes(instant.file()).filter(PlanCodec::isStock).isPresent())
        .filter(instant -> !timeline.hasRollbackOf(instant.time()))
        .findFirst();
  }

  /** Makes the next such plan Windrow's. Its file on the timeline stays as Hudi wrote it. */
  public Optional<Planner.Scheduled> adoptNext(Timeline seen, Duration lockWait) {
    if (next(seen).isEmpty()) {
      return Optional.empty();
    }
    new Planner(table).check(seen);
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      return next(timeline).flatMap(instant -> adopt(timeline, instant.time()));
    }
  }

  /** Hudi does not record which writes its plan saw pending, so all that are now count. */
  private Optional<Planner.Scheduled> adopt(Timeline timeline, InstantTime time) {
    new Staging(table.storage(), time)
        .adopt(new Planner(table).notes(timeline, "scheduled by Hudi", Optional.empty()));
    return table
        .readTimeline()
        .pendingPlan(time)
        .map(plan -> new Planner.Scheduled(table.location(), time, plan));
  }

  /** Whether it is a plan that Windrow might have made itself. */
  private static boolean isPlain(ClusteringPlan plan) {
    List<ClusteringGroup.Input> inputs = plan.inputs();
    return !inputs.isEmpty()
        && inputs.stream().map(ClusteringGroup.Input::group).distinct().count() == inputs.size()
        && inputs.stream().allMatch(in -> !in.baseFile().isEmpty() && in.logFiles().isEmpty())
        && plan.groups().stream().allMatch(HudiPlans::isPlain);
  }

  private static boolean isPlain(ClusteringGroup group) {
    return group.outputFiles() > 0
        && group.inputs().stream().map(input -> input.group().partition()).distinct().count() == 1;
  }
}
