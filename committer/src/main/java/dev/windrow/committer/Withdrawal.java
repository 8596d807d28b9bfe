package dev.windrow.committer;

import dev.windrow.table.Table;
import dev.windrow.table.staging.Outcome;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import java.util.Optional;

/** Ends a plan without its files. */
final class Withdrawal {
  private Withdrawal() {}

  /**
   * Competes for the outcome, and rolls back if a rollback then stands, whoever decided it. A plan
   * that has completed is left as it is.
   */
  static Standing run(
      Transaction transaction, InstantTime time, Outcome.Decision decision, String reason) {
    Table table = transaction.table();
    Optional<PendingPlan> pending = PendingPlan.read(table, time);
    if (pending.isEmpty()) {
      return new Standing.Ended();
    }
    if (pending.get().isTakenOver()) {
      return new Standing.Waiting("A Hudi writer has taken it over.");
    }
    Staging staging = pending.get().staging();
    staging.decide(decision, reason);
    if (staging.outcome().filter(Outcome::rollsBack).isEmpty()) {
      return new Standing.Waiting("Another committer is completing it.");
    }
    // Whoever holds the lock after this check will see the outcome, and will not complete.
    transaction.requireLock();
    staging.deleteAttempts();
    Rollback.run(transaction, time);
    return new Standing.Ended();
  }
}
