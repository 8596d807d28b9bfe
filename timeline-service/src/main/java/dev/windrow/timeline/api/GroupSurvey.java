package dev.windrow.timeline.api;

import dev.windrow.events.ResultMessage;
import dev.windrow.events.ResultMessage.GroupFinished;
import dev.windrow.events.ResultMessage.GroupProgress;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.staging.Manifest;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.api.PlanReport.Group;
import dev.windrow.timeline.api.PlanReport.GroupState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How far a pending plan's groups have come. The staging folder says how each stands, and messages
 * add the rows so far.
 *
 * @param finished how many have, among these or not
 */
record GroupSurvey(List<Group> groups, long finished, List<PlanReport.Failure> failures) {
  /** A compaction has a group for each slice, and each costs calls to storage at every poll. */
  static final int MAX_GROUPS = 100;

  private record Progress(GroupState state, String executor, long rowsDone, long rowsTotal) {
    static Progress without(GroupState state) {
      return new Progress(state, "", 0, 0);
    }
  }

  static GroupSurvey of(
      Table table,
      InstantTime time,
      List<ClusteringGroup> planned,
      Map<Integer, ResultMessage> words) {
    Staging staging = new Staging(table.storage(), time).current();
    List<Integer> busiestFirst =
        IntStream.range(0, planned.size())
            .boxed()
            .sorted(
                Comparator.comparing(
                        (Integer group) -> !(words.get(group) instanceof GroupProgress))
                    .thenComparing(words::containsKey))
            .toList();
    List<Group> groups = new ArrayList<>();
    List<PlanReport.Failure> failures = new ArrayList<>();
    for (int group : busiestFirst.stream().limit(MAX_GROUPS).sorted().toList()) {
      List<Attempt> attempts = staging.attempts(group);
      int failuresBefore = failures.size();
      for (Attempt attempt : attempts) {
        attempt
            .failure()
            .ifPresent(
                failure ->
                    failures.add(
                        new PlanReport.Failure(group, attempt.id(), "", failure.reason())));
      }
      GroupState idle = failures.size() > failuresBefore ? GroupState.FAILED : GroupState.WAITING;
      Progress progress =
          progressOf(table, attempts, Optional.ofNullable(words.get(group)))
              .orElse(Progress.without(idle));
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
                .filter(group -> words.get(group) instanceof GroupFinished)
                .count();
    return new GroupSurvey(groups, finished, failures);
  }

  private static Optional<Progress> progressOf(
      Table table, List<Attempt> attempts, Optional<ResultMessage> word) {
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
        word.orElse(null) instanceof GroupProgress latest
            ? new Progress(
                GroupState.RUNNING, latest.executor(), latest.rowsDone(), latest.rowsTotal())
            : Progress.without(GroupState.RUNNING));
  }
}
