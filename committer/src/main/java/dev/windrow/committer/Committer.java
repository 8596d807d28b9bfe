package dev.windrow.committer;

import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.services.staging.Staging;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Advances one table's plans. No commit depends on its memory, so any committer can continue at any
 * moment from the timeline and the staging folder.
 */
public record Committer(Table table, Duration lockWait, FinishedGroups known) {
  private static final String OVERDUE =
      "It was not done within " + PlanDeadline.SETTING.key() + ".";

  public Committer(Table table, Duration lockWait) {
    this(table, lockWait, new FinishedGroups());
  }

  /** Safe to call at any time, for any instant, from any number of processes. */
  public PlanStatus advance(InstantTime time) {
    PlanStatus status = advance(time, /* backsOff= */ true);
    return status instanceof PlanStatus.Rewriting
        ? PlanRetry.afterFailure(table, time)
            .filter(retry -> retry.isBackingOff(table))
            .<PlanStatus>map(PlanStatus.Retrying::new)
            .orElse(status)
        : status;
  }

  /** Like {@link #advance}, for a caller that runs the tasks itself and so waits for no rest. */
  public PlanStatus advanceWithoutBackoff(InstantTime time) {
    return advance(time, /* backsOff= */ false);
  }

  private PlanStatus advance(InstantTime time, boolean backsOff) {
    PendingPlan pending = PendingPlan.read(table, time).orElse(null);
    if (pending == null) {
      return new PlanStatus.Ended();
    }
    Optional<String> standstill = Conflicts.reasonToStandStill(pending.timeline());
    if (standstill.isPresent()) {
      return new PlanStatus.Waiting(standstill.get());
    }
    Staging staging = pending.staging();
    if (HudiTakeover.hasBegun(pending)) {
      return HudiTakeover.isAbandoned(pending)
          ? rollBack(
              staging,
              PlanOutcome.Decision.YIELD,
              "A run that died, or a restore, had left it inflight.")
          : HudiTakeover.giveWay(pending, lockWait);
    }
    try {
      NextStep step = NextStep.of(PlanSnapshot.read(pending, known));
      if (backsOff
          && pending.kind().retriesUnderSameInstant()
          && step instanceof NextStep.AwaitGroups waiting) {
        PlanRest.followProgress(pending, waiting.groups());
      }
      return take(step, pending);
    } catch (TransientException unknown) {
      // The commit may have landed. Only the timeline can tell, and a rollback reads it first.
      if (pending.kind().retriesUnderSameInstant() || !Conflicts.isOutOfTime(pending)) {
        throw unknown;
      }
      return fail(staging, "It passed its deadline. " + unknown.getMessage());
    } catch (WindrowException lasting) {
      return fail(staging, String.valueOf(lasting.getMessage()));
    }
  }

  /**
   * Ends a plan without waiting for any executor or writer. Beside writers it completes with no
   * groups, unless its winners can be committed at once. Otherwise it is rolled back.
   */
  public PlanStatus giveUp(InstantTime time, String reason) {
    PendingPlan pending = PendingPlan.read(table, time).orElse(null);
    if (pending == null) {
      return new PlanStatus.Ended();
    }
    if (pending.hasWriters()
        && isOwnAndUndecided(pending)
        && Conflicts.reasonToStandStill(pending.timeline()).isEmpty()) {
      pending
          .staging()
          .proposeWinners(
              new Winners(List.of(), PlanRollback.everyGroup(pending, reason), List.of()));
      if (publish(pending, Optional.of(reason)) instanceof PlanStatus.Ended ended) {
        return ended;
      }
    }
    return fail(pending.staging(), reason);
  }

  /**
   * Commits the finished groups of a plan that no process has worked on for minutes, and drops the
   * rest. Returns false if the plan is not Windrow's to complete.
   */
  public boolean concludeIfUnattended(InstantTime time) {
    PendingPlan pending = PendingPlan.read(table, time).orElse(null);
    if (pending == null || !isOwnAndUndecided(pending)) {
      return false;
    }
    Duration expiry = StalledWriteDetector.heartbeatExpiry(table);
    Instant lastBeat = new Heartbeat(table.storage(), time).lastBeat().orElseGet(pending::since);
    if (table.platform().isStale(lastBeat, expiry)) {
      String reason = "No process was working on it.";
      GroupStatuses groups = GroupStatuses.read(pending, known);
      if (!groups.isAnyRunning() && new WinnerChoice(pending, groups).run(reason)) {
        publish(pending, Optional.of(reason));
      }
    }
    return true;
  }

  /** Rolls a plan back, unless it has completed. One that retries under its instant runs again. */
  public PlanStatus fail(InstantTime time, String reason) {
    return fail(new Staging(table.storage(), time).current(), reason);
  }

  /** Announces how plans ended, and deletes what they left behind. */
  public List<PlanEnded> clearUp(Outbox outbox) {
    return PlanFinalizer.finalizeEnded(table, outbox);
  }

  /** Deletes the files that dead or paused processes left, and outdated notes on failed files. */
  public void sweep() {
    OrphanSweeper.sweep(table);
    Quarantine.sweep(table);
    FailedGroups.sweep(table);
  }

  private static boolean isOwnAndUndecided(PendingPlan pending) {
    return !HudiTakeover.hasBegun(pending)
        && pending.staging().outcome().filter(PlanOutcome::rollsBack).isEmpty();
  }

  private PlanStatus take(NextStep step, PendingPlan pending) {
    if (step instanceof NextStep.RollBack rollback) {
      return rollBack(pending.staging(), rollback.decision(), rollback.reason());
    } else if (step instanceof NextStep.AwaitWriter writer) {
      return new PlanStatus.Waiting(writer.reason());
    } else if (step instanceof NextStep.AwaitGroups waiting) {
      return waiting.groups().asStatus(pending.since());
    } else if (step instanceof NextStep.ChooseWinners choice) {
      return chooseWinners(pending, choice.groups());
    }
    return publish(pending, ((NextStep.Publish) step).impatience());
  }

  private PlanStatus chooseWinners(PendingPlan pending, GroupStatuses groups) {
    Optional<PlanRetry> lastRetry = pending.retry();
    if (hasChosen(pending, groups)) {
      return take(NextStep.of(PlanSnapshot.withWinners(pending)), pending);
    }
    known.forget(pending.time());
    Optional<PlanRetry> retry = pending.retry();
    if (retry.isPresent() && !retry.equals(lastRetry)) {
      return new PlanStatus.Retrying(retry.get());
    }
    GroupStatuses left = GroupStatuses.read(pending, known);
    return retry.isPresent() && left.isOver()
        ? new PlanStatus.Retrying(retry.get())
        : left.asStatus(pending.since());
  }

  /** If the table has gained a refused feature, a compaction backs off and keeps its groups. */
  private static boolean hasChosen(PendingPlan pending, GroupStatuses groups) {
    try {
      return new WinnerChoice(pending, groups).run(OVERDUE);
    } catch (RefusalException refusal) {
      if (!pending.kind().retriesUnderSameInstant()) {
        throw refusal;
      }
      if (pending.retry().filter(last -> last.isBackingOff(pending.table())).isEmpty()) {
        PlanRest.begin(pending, groups, Set.of(), String.valueOf(refusal.getMessage()));
      }
      return false;
    }
  }

  private PlanStatus publish(PendingPlan pending, Optional<String> impatience) {
    return pending
        .staging()
        .winners()
        .map(
            winners ->
                new Publication(table, pending.staging(), winners, lockWait, impatience).run())
        .orElse(Publication.OVERTAKEN);
  }

  private PlanStatus fail(Staging staging, String reason) {
    return rollBack(staging, PlanOutcome.Decision.FAIL, reason);
  }

  private PlanStatus rollBack(Staging staging, PlanOutcome.Decision decision, String reason) {
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      return Conflicts.reasonToStandStill(table.readTimeline())
          .<PlanStatus>map(PlanStatus.Waiting::new)
          .orElseGet(() -> PlanRollback.run(transaction, staging, decision, reason));
    }
  }
}
