package dev.windrow.committer;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Rolls back a plan. If writers attach logs to it, it stays pending and runs again. */
final class PlanRollback {
  private PlanRollback() {}

  /** Tries to decide a rollback, and carries out whichever is decided, unless the plan ended. */
  static PlanStatus run(
      Transaction transaction, Staging staging, PlanOutcome.Decision decision, String reason) {
    Table table = transaction.table();
    InstantTime time = staging.plan();
    Optional<PendingPlan> pending = PendingPlan.read(table, time);
    if (pending.isEmpty()) {
      return new PlanStatus.Ended();
    }
    if (!pending.get().staging().equals(staging)) {
      return new PlanStatus.Waiting("Another committer has begun it again.");
    }
    if (HudiTakeover.hasBegun(pending.get()) && !HudiTakeover.isAbandoned(pending.get())) {
      return new PlanStatus.TakenOver();
    }
    Optional<String> obstacle =
        staging.outcome().filter(PlanOutcome::rollsBack).isPresent()
            ? Optional.empty()
            : pending.get().rules().obstacleToRollback(table, pending.get().plan());
    if (obstacle.isPresent()) {
      return new PlanStatus.Waiting(
          "%s It cannot be rolled back: %s.".formatted(reason, obstacle.get()));
    }
    staging.decide(decision, reason, everyGroup(pending.get(), reason));
    Optional<PlanOutcome> rollback = staging.outcome().filter(PlanOutcome::rollsBack);
    if (rollback.isEmpty()) {
      return new PlanStatus.Waiting("Another committer is completing it.");
    }
    // Whoever holds the lock after this check will see the outcome, and will not complete.
    transaction.requireLock();
    staging.deleteAttempts();
    pending.get().rules().prepareRollback(pending.get());
    if (pending.get().instant().state() == State.INFLIGHT) {
      // A run by Hudi may have left files without markers, or with markers of another kind.
      pending.get().filesInPartitions().forEach(new Markers(table.storage(), time)::markCreated);
    }
    if (pending.get().kind().retriesUnderSameInstant()) {
      // A file that was moved after a rollback of Hudi's has no marker.
      staging.undoMoves(Set.of());
      Rollback.runKeepingPlan(transaction, time);
      transaction.requireLock();
      staging.beginNextRound(rollback.get());
      return staging
          .current()
          .retry()
          .<PlanStatus>map(PlanStatus.Retrying::new)
          .orElseGet(PlanStatus.Ended::new);
    }
    Rollback.run(transaction, time);
    return new PlanStatus.Ended();
  }

  /** Every group of the plan as a dropped one, with the size of what has been written for it. */
  static List<DroppedGroup> everyGroup(PendingPlan pending, String reason) {
    return everyGroup(pending.staging(), pending.plan(), reason);
  }

  static List<DroppedGroup> everyGroup(Staging staging, Plan plan, String reason) {
    Map<Integer, Long> written = new HashMap<>();
    for (int group : staging.begunGroups()) {
      written.put(group, staging.attempts(group).stream().mapToLong(Attempt::stagedBytes).sum());
    }
    staging.winners().stream()
        .flatMap(result -> result.winners().stream())
        .forEach(winner -> written.put(winner.group(), winner.bytes()));
    return IntStream.range(0, plan.groups().size())
        .mapToObj(
            group ->
                new DroppedGroup(
                    group, DroppedGroup.Cause.FAILURE, reason, written.getOrDefault(group, 0L)))
        .toList();
  }
}
