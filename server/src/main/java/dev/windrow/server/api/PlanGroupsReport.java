package dev.windrow.server.api;

import dev.windrow.events.ResultMessage;
import dev.windrow.events.ResultMessage.GroupFinished;
import dev.windrow.events.ResultMessage.GroupProgress;
import dev.windrow.server.api.PlanReport.Group;
import dev.windrow.server.api.PlanReport.GroupState;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The progress of a pending plan's groups. Each group's state comes from the staging folder, and
 * its row counts from executors' messages.
 *
 * @param finished how many groups have finished, including those left out of {@code groups}
 */
record PlanGroupsReport(List<Group> groups, long finished, List<PlanReport.Failure> failures) {
  /** The list is capped: a compaction has a group per slice, and each costs storage calls. */
  static final int MAX_GROUPS = 100;

  private record Progress(GroupState state, String executor, long rowsDone, long rowsTotal) {
    /** A rewrite reports 0 rows of 1 until it has counted them. */
    static Progress of(GroupProgress latest) {
      boolean isCounted = latest.rowsDone() > 0 || latest.rowsTotal() > 1;
      return new Progress(
          GroupState.RUNNING,
          latest.executor(),
          latest.rowsDone(),
          isCounted ? latest.rowsTotal() : 0);
    }

    static Progress withoutRows(GroupState state) {
      return new Progress(state, "", 0, 0);
    }
  }

  static PlanGroupsReport of(
      Table table,
      InstantTime time,
      List<ClusteringGroup> planned,
      Map<Integer, ResultMessage> lastMessages) {
    Staging staging = new Staging(table.storage(), time).current();
    List<Integer> busiestFirst =
        IntStream.range(0, planned.size())
            .boxed()
            .sorted(
                Comparator.comparing(
                        (Integer group) -> !(lastMessages.get(group) instanceof GroupProgress))
                    .thenComparing(lastMessages::containsKey))
            .toList();
    List<Group> groups = new ArrayList<>();
    List<PlanReport.Failure> failures = new ArrayList<>();
    for (int group : busiestFirst.stream().limit(MAX_GROUPS).sorted().toList()) {
      List<Attempt> attempts = staging.attempts(group);
      int failuresBefore = failures.size();
      for (Attempt attempt : attempts) {
        attempt
            .failure()
            .map(failure -> new PlanReport.Failure(group, attempt.id(), "", failure.reason()))
            .ifPresent(failures::add);
      }
      GroupState idle = failures.size() > failuresBefore ? GroupState.FAILED : GroupState.WAITING;
      Progress progress =
          progressOf(table, attempts, Optional.ofNullable(lastMessages.get(group)))
              .orElse(Progress.withoutRows(idle));
      ClusteringGroup inputs = planned.get(group);
      groups.add(
          new Group(
              group,
              inputs.partition(),
              inputs.inputs().size(),
              inputs.bytes(),
              progress.state(),
              attempts.size(),
              progress.executor(),
              progress.rowsDone(),
              progress.rowsTotal()));
    }
    long finished =
        groups.stream().filter(group -> group.state() == GroupState.FINISHED).count()
            + busiestFirst.stream()
                .skip(MAX_GROUPS)
                .filter(group -> lastMessages.get(group) instanceof GroupFinished)
                .count();
    return new PlanGroupsReport(groups, finished, failures);
  }

  private static Optional<Progress> progressOf(
      Table table, List<Attempt> attempts, Optional<ResultMessage> lastMessage) {
    Optional<Manifest> manifest =
        attempts.stream().flatMap(attempt -> attempt.manifest().stream()).findFirst();
    if (manifest.isPresent()) {
      return manifest.map(
          done -> new Progress(GroupState.FINISHED, done.executor(), done.rows(), done.rows()));
    }
    Duration lease = table.settings().get(TableSettings.LEASE);
    if (attempts.stream().noneMatch(attempt -> attempt.isRunning(table.platform(), lease))) {
      return Optional.empty();
    }
    return Optional.of(
        lastMessage.orElse(null) instanceof GroupProgress latest
            ? Progress.of(latest)
            : Progress.withoutRows(GroupState.RUNNING));
  }
}
