package dev.windrow.committer;

import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.table.Table;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.staging.Outcome;
import dev.windrow.table.staging.SetAside;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes one table's plans as far as they can go. It keeps no state: any committer, at any moment,
 * continues from the timeline and the staging folder.
 *
 * @param lockWait how long to wait for the table lock before failing
 */
public record Committer(Table table, Duration lockWait) {

  /** Safe to call at any time, for any instant, from any number of processes. */
  public Standing advance(InstantTime time) {
    Optional<PendingPlan> pending = PendingPlan.read(table, time);
    if (pending.isEmpty()) {
      return new Standing.Ended();
    }
    if (pending.get().isTakenOver()) {
      return pending.get().isAbandoned()
          ? withdraw(time, Outcome.Decision.YIELD, "A run that died had left it inflight.")
          : handOver(pending.get());
    }
    try {
      return advanceOwn(pending.get());
    } catch (TransientException unknown) {
      // The commit may have landed. Only the timeline can tell, which a rollback reads first.
      if (!pending.get().isOverdue()) {
        throw unknown;
      }
      return fail(time, "It passed its deadline. " + unknown.getMessage());
    } catch (WindrowException lasting) {
      return fail(time, String.valueOf(lasting.getMessage()));
    }
  }

  /** Rolls a plan back, unless it has completed. */
  public Standing fail(InstantTime time, String reason) {
    return withdraw(time, Outcome.Decision.FAIL, reason);
  }

  /** Announces how plans ended, and deletes what they left behind. */
  public List<PlanEnded> clearUp(Outbox outbox) {
    return Aftermath.clear(table, outbox);
  }

  private Standing advanceOwn(PendingPlan pending) {
    InstantTime time = pending.time();
    Staging staging = pending.staging();
    Optional<Outcome> rollback = staging.outcome().filter(Outcome::rollsBack);
    if (rollback.isPresent()) {
      return withdraw(time, rollback.get().decision(), rollback.get().reason());
    }
    new Heartbeat(table.storage(), time).beat();
    Standing standing =
        staging.winners().isPresent() ? publish(pending) : gatherThenPublish(pending);
    return !(standing instanceof Standing.Ended) && pending.isOverdue()
        ? fail(time, "It was not done within " + CommitterSettings.DEADLINE.key() + ".")
        : standing;
  }

  private Standing gatherThenPublish(PendingPlan pending) {
    Survey survey = Survey.of(pending);
    if (survey.hopeless().isEmpty() && survey.finished().size() < pending.plan().groups().size()) {
      return new Standing.Rewriting(survey.unattended(), pending.since());
    }
    // A writer's update, and the cleaning after it, would explain a missing input.
    Optional<String> conflict = Conflicts.reasonToYield(pending);
    if (conflict.isPresent()) {
      return withdraw(pending.time(), Outcome.Decision.YIELD, conflict.get());
    }
    if (!survey.hopeless().isEmpty()) {
      return setAside(pending, survey.hopeless());
    }
    try {
      Validation.require(pending, survey.finished());
      pending.staging().proposeWinners(survey.finished());
    } catch (GroupFailure invalid) {
      if (pending.staging().winners().isEmpty()) { // Otherwise another committer moved the files.
        return setAside(pending, Map.of(invalid.group(), String.valueOf(invalid.getMessage())));
      }
    }
    return publish(pending);
  }

  private Standing publish(PendingPlan pending) {
    Optional<String> awaited = Conflicts.reasonToWait(pending);
    if (awaited.isPresent()) {
      return Conflicts.reasonToYield(pending)
          .map(conflict -> withdraw(pending.time(), Outcome.Decision.YIELD, conflict))
          .orElseGet(() -> new Standing.Waiting(awaited.get()));
    }
    return pending
        .staging()
        .winners()
        .map(winners -> new Publication(table, pending.time(), winners, lockWait).run())
        .orElseGet(() -> new Standing.Waiting("Another committer is ending it."));
  }

  private Standing handOver(PendingPlan pending) {
    if (!Handover.isDone(pending)) {
      try (Transaction transaction = Transaction.begin(table, lockWait)) {
        Handover.run(transaction, pending.time());
      }
    }
    return new Standing.TakenOver();
  }

  /** The notes come first, so that the next plan cannot take the same files. */
  private Standing setAside(PendingPlan pending, Map<Integer, String> reasonsByGroup) {
    reasonsByGroup.forEach(
        (group, reason) ->
            SetAside.create(
                table,
                pending.plan().groups().get(group).inputs().stream()
                    .map(ClusteringGroup.Input::basePath)
                    .toList(),
                reason));
    return fail(
        pending.time(),
        "%s The next plans leave out the files of %s for %s."
            .formatted(
                reasonsByGroup.values().iterator().next(),
                reasonsByGroup.size() == 1
                    ? "that group"
                    : reasonsByGroup.size() + " failed groups",
                SetAside.PERIOD.key()));
  }

  private Standing withdraw(InstantTime time, Outcome.Decision decision, String reason) {
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      return Withdrawal.run(transaction, time, decision, reason);
    }
  }
}
