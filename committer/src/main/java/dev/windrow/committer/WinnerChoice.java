package dev.windrow.committer;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.DroppedGroup.Cause;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Staging;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.storage.ParallelRequests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Ends a plan's rewrite. It validates the finished attempts and records them as the winners, and
 * every other group as dropped.
 */
final class WinnerChoice {
  /**
   * A plan that stays pending backs off this often before it drops a group that may yet succeed.
   */
  private static final int RESTS_BEFORE_DROPPING = 2;

  /** Each validation reads many footers at once itself. */
  private static final int PARALLEL_VALIDATIONS = 8;

  private final PendingPlan pending;
  private final Staging staging;
  private final GroupStatuses groups;
  private final Map<Integer, Manifest> manifests = new ConcurrentSkipListMap<>();
  private final Map<Integer, GroupFailure> failures = new TreeMap<>();
  private final Map<Integer, Manifest> standIns = new TreeMap<>();

  WinnerChoice(PendingPlan pending, GroupStatuses groups) {
    this.pending = pending;
    this.staging = pending.staging();
    this.groups = groups;
  }

  /**
   * Returns whether winners are recorded. If not, some groups have to be rewritten again.
   *
   * @param cutOff why the groups that are not done get no more time
   */
  boolean run(String cutOff) {
    Conflicts.requireSupported(pending);
    ParallelRequests requests = ParallelRequests.to(pending.table().storage());
    requests.forEach(
        groups.finished().entrySet(),
        finish ->
            staging
                .attempt(finish.getKey(), finish.getValue().attempt())
                .manifest()
                .ifPresent(found -> manifests.put(finish.getKey(), found)));
    if (manifests.size() < groups.finished().size()) {
      return false; // Another committer has discarded an attempt.
    }
    // Conflicts come before failures: a writer's update, once cleaned, explains a missing input.
    Map<Integer, String> conflicts =
        pending.rules().conflicts(pending, List.copyOf(manifests.values()));
    groups.failed().forEach(failure -> failures.put(failure.group(), failure));
    new ParallelRequests(Math.min(PARALLEL_VALIDATIONS, requests.limit()))
        .map(
            manifests.entrySet().stream()
                .filter(done -> !conflicts.containsKey(done.getKey()))
                .toList(),
            done -> Validation.failureOf(pending, done.getKey(), done.getValue()))
        .forEach(failure -> failure.ifPresent(invalid -> failures.put(invalid.group(), invalid)));
    failures.keySet().removeAll(conflicts.keySet());
    if (staging.winnersSince().isPresent()) {
      return true; // Staged files may be missing only because another committer has moved them.
    }
    if (pending.kind().retriesUnderSameInstant() && rewritesAgain(conflicts.keySet())) {
      return false;
    }
    // The notes are stored first, so that the next plan cannot take the same files.
    GroupFailureNotes.store(
        pending,
        failures.values().stream()
            .filter(failure -> !standIns.containsKey(failure.group()))
            .toList());
    staging.proposeWinners(sort(conflicts, cutOff));
    return true;
  }

  /** A plan that stays pending repeats only the groups whose inputs changed or that failed. */
  private boolean rewritesAgain(Set<Integer> outdated) {
    if (!outdated.isEmpty()) {
      outdated.forEach(group -> staging.attempts(group).forEach(Attempt::discard));
      return true;
    }
    Optional<String> reason = failureThatMayPass().or(this::failureThatCannotBeDropped);
    reason.ifPresent(text -> PlanRest.begin(pending, groups, failures.keySet(), text));
    return reason.isPresent();
  }

  /**
   * Names a failure that is worth another try. A damaged group gets one only if every group has
   * failed, since it would hold up the others. Any other group gets one until the plan has rested
   * enough, and for ever if every group has failed.
   */
  private Optional<String> failureThatMayPass() {
    boolean hasRested =
        staging.retry().filter(last -> last.failures() >= RESTS_BEFORE_DROPPING).isPresent();
    boolean haveAllFailed = failures.size() == groups.total();
    return failures.values().stream()
        .filter(
            failure ->
                failure.isFaultOfFiles()
                    ? haveAllFailed && !hasRested
                    : haveAllFailed || !hasRested)
        .map(GroupFailure::reason)
        .findFirst();
  }

  private Optional<String> failureThatCannotBeDropped() {
    for (int group : failures.keySet()) {
      pending.rules().standIn(pending, group).ifPresent(copies -> standIns.put(group, copies));
    }
    return failures.values().stream()
        .filter(failure -> !standIns.containsKey(failure.group()))
        .flatMap(
            failure ->
                pending.rules().obstacleToDropping(pending, Set.of(failure.group())).stream()
                    .map(obstacle -> GroupFailureNotes.describe(pending, failure) + " " + obstacle))
        .findFirst();
  }

  private Winners sort(Map<Integer, String> conflicts, String cutOff) {
    List<Manifest> winners = new ArrayList<>();
    List<DroppedGroup> dropped = new ArrayList<>();
    List<DroppedGroup> copied = new ArrayList<>();
    for (int group = 0; group < groups.total(); group++) {
      Manifest manifest = manifests.get(group);
      String conflict = conflicts.get(group);
      GroupFailure failure = failures.get(group);
      Manifest standIn = standIns.get(group);
      long bytes = manifest == null ? 0 : manifest.bytes();
      if (conflict != null) {
        dropped.add(new DroppedGroup(group, Cause.WRITER, conflict, bytes));
      } else if (failure != null && standIn != null) {
        winners.add(standIn);
        copied.add(
            new DroppedGroup(
                group,
                Cause.FAILURE,
                GroupFailureNotes.describeCopied(failure, standIn),
                standIn.bytes()));
      } else if (failure != null) {
        dropped.add(
            new DroppedGroup(
                group, Cause.FAILURE, GroupFailureNotes.describe(pending, failure), bytes));
      } else if (manifest == null) {
        dropped.add(new DroppedGroup(group, Cause.DEADLINE, cutOff, 0));
      } else {
        winners.add(manifest);
      }
    }
    return new Winners(winners, dropped, copied);
  }
}
