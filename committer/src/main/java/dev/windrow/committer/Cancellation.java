package dev.windrow.committer;

import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanAdoption;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Ends a pending plan for an operator, whoever made it and however far it has come.
 *
 * @param overridesHudi whether to end a plan that a Hudi writer may still be running
 */
public record Cancellation(Table table, InstantTime time, boolean overridesHudi) {
  private static final String REASON = "It was cancelled.";

  /** Returns false if there was nothing to cancel. May be repeated, also after a crash. */
  public boolean run(Duration lockWait) {
    Timeline seen = table.readTimeline();
    if (pendingPlan(seen).isEmpty()) {
      return false;
    }
    TableSupport.require(table, seen, TableOperation.CANCEL);
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      Optional<TimelineInstant> plan = pendingPlan(timeline);
      if (plan.isEmpty()) {
        return false;
      }
      requireAllowed(timeline, plan.get());
      Staging staging = new Staging(table.storage(), time);
      staging.decide(
          PlanOutcome.Decision.YIELD,
          REASON,
          PlanRollback.everyGroup(staging, timeline.pendingPlan(time).orElseThrow(), REASON));
      if (timeline.pendingPlan(time).flatMap(Plan::notes).isEmpty()) {
        // Adopting the plan lets any committer finish this rollback. The notes drive no rewrite.
        new PlanAdoption(table.storage(), time)
            .create(new PlanNotes(REASON, List.of(), "", "", 0, Optional.empty()));
      }
      PlanRollback.run(transaction, staging, PlanOutcome.Decision.YIELD, REASON);
    }
    Timeline after = table.readTimeline();
    if (pendingPlan(after).isPresent()) {
      throw new TransientException(refusal("another process is ending it. Try again"));
    }
    // Absence alone proves nothing: the plan may have completed and been archived meanwhile.
    return after.hasRollbackOf(time);
  }

  /**
   * Refuses as {@link #run} would, and changes nothing. Gives the files that the plan has put into
   * partitions, or nothing if it is not pending.
   */
  public Optional<List<String>> preview() {
    Timeline timeline = table.readTimeline();
    return pendingPlan(timeline)
        .map(
            plan -> {
              TableSupport.require(table, timeline, TableOperation.CANCEL);
              requireAllowed(timeline, plan);
              return new DataFiles(table).namedAfter(time);
            });
  }

  private void requireAllowed(Timeline timeline, TimelineInstant plan) {
    if (Conflicts.reasonToStandStill(timeline).isPresent()) {
      table.requireNoMaintenance(timeline, "cancel a plan of");
    }
    requireNotRunningInHudi(timeline, plan);
    requireNoObstacle(timeline.pendingPlan(time).orElseThrow());
  }

  private Optional<TimelineInstant> pendingPlan(Timeline timeline) {
    Optional<TimelineInstant> found =
        timeline
            .write(time)
            .or(() -> timeline.instants().stream().filter(i -> i.time().equals(time)).findFirst());
    if (found.isPresent()) {
      TimelineInstant instant = found.get();
      if (instant.isCompleted()) {
        throw new WindrowException(refusal("it has completed, and readers see it"));
      }
      String notPlan = "it is a " + instant.action().word() + ", not a table service's plan";
      PlanKind kind =
          PlanKinds.of(timeline, instant).orElseThrow(() -> new WindrowException(refusal(notPlan)));
      if (kind.retriesUnderSameInstant()) {
        throw new WindrowException(
            refusal(
                "it is a %s, and writers may have attached log files to it. windrow %s finishes it"
                    .formatted(kind.label(), kind.operation().label())));
      }
    }
    return found;
  }

  /** A Hudi writer that shares no lock could complete the plan while its files are deleted. */
  private void requireNotRunningInHudi(Timeline timeline, TimelineInstant plan) {
    if (!overridesHudi
        && plan.state() == State.INFLIGHT
        && HudiTakeover.hasBegun(
            timeline,
            plan,
            new Staging(table.storage(), time),
            /* retriesUnderSameInstant= */ false)
        && StalledWriteDetector.describe(table, plan).isEmpty()) {
      throw new WindrowException(
          refusal("a Hudi writer may be running it. Stop that writer, then add --force"));
    }
  }

  private void requireNoObstacle(Plan plan) {
    PlanKind kind = PlanKinds.of(plan);
    Optional<String> obstacle = kind.commitRules().obstacleToRollback(table, plan);
    if (obstacle.isPresent()) {
      throw new WindrowException(
          refusal("%s. windrow %s completes it".formatted(obstacle.get(), kind.command())));
    }
  }

  private String refusal(String reason) {
    return "Cannot cancel %s of %s: %s.".formatted(time, table.location(), reason);
  }
}
