package dev.windrow.committer;

import dev.windrow.table.Table;
import dev.windrow.table.staging.Outcome;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import java.util.Optional;

/** Ends a plan without its files, or for a compaction, one round of it. */
final class Withdrawal {
  private Withdrawal() {}

  /**
   * Competes for the outcome, and rolls back if a rollback then stands, whoever decided it. A plan
   * that has completed is left as it is.
   */
  static Standing run(
      Transaction transaction, Staging staging, Outcome.Decision decision, String reason) {
    Table table = transaction.table();
    InstantTime time = staging.plan();
    Optional<PendingPlan> pending = PendingPlan.read(table, time);
    if (pending.isEmpty()) {
      return new Standing.Ended();
    }
    if (!pending.get().staging().equals(staging)) {
      return new Standing.Waiting("Another committer has begun it again.");
    }
    if (pending.get().isTakenOver() && !pending.get().isAbandoned()) {
      return new Standing.TakenOver();
    }
    staging.decide(decision, reason);
    Optional<Outcome> rollback = staging.outcome().filter(Outcome::rollsBack);
    if (rollback.isEmpty()) {
      return new Standing.Waiting("Another committer is completing it.");
    }
    // Whoever holds the lock after this check will see the outcome, and will not complete.
    transaction.requireLock();
    staging.deleteAttempts();
    if (pending.get().instant().state() == State.INFLIGHT) {
      // Another's run may have left files without markers, or with markers of another kind.
      pending.get().filesInPartitions().forEach(new Markers(table.storage(), time)::markCreated);
    }
    if (pending.get().isCompaction()) {
      // A file that was moved after a rollback of Hudi's has no marker.
      Handover.deletable(staging).forEach(table.storage()::delete);
      Rollback.keepingPlan(transaction, time);
      transaction.requireLock();
      staging.beginNextRound(rollback.get());
      return staging
          .current()
          .retry()
          .<Standing>map(Standing.Retrying::new)
          .orElseGet(Standing.Ended::new);
    }
    Rollback.run(transaction, time);
    return new Standing.Ended();
  }
}
