package dev.windrow.committer;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.table.transaction.Heartbeat;
import java.util.List;
import java.util.Optional;

/**
 * Everything that the committer's next step for one plan depends on. A value that costs a listing
 * is read only in the states in which it can matter, and is empty in the others.
 *
 * @param rollback a rollback that has already been decided
 * @param groups how far the rewrite has come; empty once winners are recorded, or while it may not
 *     begin
 * @param isCutOff whether the groups that are not done get no more time
 * @param awaited a pending instant that must end or name its files first, as a sentence
 * @param impatience why the plan gives up its groups rather than wait for that instant
 */
record PlanSnapshot(
    Optional<PlanOutcome> rollback,
    Optional<GroupStatuses> groups,
    boolean isCutOff,
    Optional<String> awaited,
    Optional<String> impatience) {
  /** Reads the staging folder, and renews the plan's heartbeat unless it is being rolled back. */
  static PlanSnapshot read(PendingPlan pending, FinishedGroups known) {
    Optional<PlanOutcome> rollback = pending.staging().outcome().filter(PlanOutcome::rollsBack);
    if (rollback.isPresent()) {
      return new PlanSnapshot(
          rollback, Optional.empty(), false, Optional.empty(), Optional.empty());
    }
    new Heartbeat(pending.table().storage(), pending.time()).beat();
    return pending.staging().winnersSince().isPresent()
        ? withWinners(pending)
        : beforeWinners(pending, known);
  }

  static PlanSnapshot withWinners(PendingPlan pending) {
    Optional<List<Manifest>> committing =
        pending
            .staging()
            .winners()
            .map(winners -> Verdict.recorded(winners, pending.staging().outcome()))
            .filter(verdict -> Conflicts.reasonToWait(pending, verdict.committing()).isPresent())
            .map(verdict -> verdict.yieldingToWriters(pending).committing());
    return new PlanSnapshot(
        Optional.empty(),
        Optional.empty(),
        false,
        committing.flatMap(groups -> Conflicts.reasonToWait(pending, groups)),
        committing.flatMap(groups -> Conflicts.reasonToStopWaiting(pending, groups)));
  }

  private static PlanSnapshot beforeWinners(PendingPlan pending, FinishedGroups known) {
    Optional<String> awaited = Conflicts.reasonNotToBegin(pending);
    return new PlanSnapshot(
        Optional.empty(),
        awaited.isPresent() ? Optional.empty() : Optional.of(GroupStatuses.read(pending, known)),
        !pending.kind().retriesUnderSameInstant() && PlanDeadline.hasPassed(pending),
        awaited,
        Optional.empty());
  }
}
