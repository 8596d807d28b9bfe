package dev.windrow.committer;

import static java.util.stream.Collectors.toSet;

import dev.windrow.events.RewriteTask;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.Attempt;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.ParallelRequests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How far a plan's groups have come, from their attempt folders alone.
 *
 * @param failed the groups that will never be done, and why
 */
record GroupStatuses(
    Map<Integer, FinishedGroups.Finish> finished,
    List<PlanStatus.Unattended> unattended,
    int total,
    List<GroupFailure> failed) {
  /** Whether the rewrite has ended: every group is finished or has failed. */
  boolean isOver() {
    return finished.size() + failed.size() == total;
  }

  boolean isAnyRunning() {
    return finished.size() + failed.size() + unattended.size() < total;
  }

  /** The status of a plan whose tasks were first due at this time. */
  PlanStatus.Rewriting asStatus(Instant since) {
    return new PlanStatus.Rewriting(
        unattended,
        IntStream.range(0, total)
            .boxed()
            .filter(group -> !finished.containsKey(group))
            .collect(toSet()),
        lastFinish().filter(since::isBefore).orElse(since));
  }

  Optional<Instant> lastFinish() {
    return finished.values().stream().map(FinishedGroups.Finish::at).max(Comparator.naturalOrder());
  }

  /** Looks only at the groups that have begun and are not known to be finished. */
  static GroupStatuses read(PendingPlan pending, FinishedGroups known) {
    Table table = pending.table();
    Duration lease = table.settings().get(TableSettings.LEASE);
    Map<Integer, FinishedGroups.Finish> finished = known.of(pending.staging());
    Set<Integer> begun = pending.staging().begunGroups();
    List<RewriteTask> open =
        RewriteTask.forEachGroup(table.location(), pending.time(), pending.plan()).stream()
            .filter(task -> !finished.containsKey(task.group()))
            .toList();
    List<PlanStatus.Unattended> unattended = new ArrayList<>();
    List<GroupFailure> failed = new ArrayList<>();
    for (Look look :
        ParallelRequests.to(table.storage())
            .map(open, task -> lookAt(pending, task, begun.contains(task.group()), lease))) {
      look.finish.ifPresent(finish -> finished.put(look.task.group(), finish));
      look.failure.ifPresent(failed::add);
      look.unattended.ifPresent(unattended::add);
    }
    return new GroupStatuses(
        Map.copyOf(finished), unattended, pending.plan().groups().size(), failed);
  }

  /** What one group's attempts show. It is running if none of the three is present. */
  private record Look(
      RewriteTask task,
      Optional<FinishedGroups.Finish> finish,
      Optional<GroupFailure> failure,
      Optional<PlanStatus.Unattended> unattended) {}

  private static Look lookAt(
      PendingPlan pending, RewriteTask task, boolean hasBegun, Duration lease) {
    List<Attempt> attempts = hasBegun ? pending.staging().attempts(task.group()) : List.of();
    Optional<FinishedGroups.Finish> finish = firstFinish(attempts);
    if (finish.isPresent()
        || attempts.stream()
            .anyMatch(attempt -> attempt.isRunning(pending.table().platform(), lease))) {
      return new Look(task, finish, Optional.empty(), Optional.empty());
    }
    Optional<GroupFailure> failure = finalFailure(pending, task.group(), attempts);
    return new Look(
        task,
        finish,
        failure,
        Optional.of(new PlanStatus.Unattended(task, attempts.size()))
            .filter(idle -> failure.isEmpty()));
  }

  private static Optional<FinishedGroups.Finish> firstFinish(List<Attempt> attempts) {
    return attempts.stream()
        .flatMap(
            attempt ->
                attempt
                    .finishedAt()
                    .map(at -> new FinishedGroups.Finish(attempt.id(), at))
                    .stream())
        .findFirst();
  }

  private static Optional<GroupFailure> finalFailure(
      PendingPlan pending, int group, List<Attempt> attempts) {
    List<Attempt.Failure> failures =
        attempts.stream().flatMap(attempt -> attempt.failure().stream()).toList();
    for (Attempt.Failure failure : failures) {
      if (failure.permanent()) {
        return Optional.of(
            new GroupFailure(group, failure.reason(), failure.blames(pending.group(group))));
      }
    }
    if (attempts.size() < pending.table().settings().get(Attempt.LIMIT)) {
      return Optional.empty();
    }
    String cause =
        failures.isEmpty() ? "Its executors died without a word." : failures.get(0).reason();
    String reason =
        "Group %d failed %s. %s".formatted(group, Numbers.count(attempts.size(), "time"), cause);
    return Optional.of(new GroupFailure(group, reason, false));
  }
}
