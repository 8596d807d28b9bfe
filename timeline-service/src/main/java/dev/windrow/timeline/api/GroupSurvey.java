package dev.windrow.timeline.api;

import dev.windrow.events.ResultMessage;
import dev.windrow.events.ResultMessage.*;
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
import java.util.List;
import java.util.Optional;

/**
 * How far a pending plan's groups have come. The staging folder says how each stands, and messages
 * add the rows so far.
 */
record GroupSurvey(List<Group> groups, List<PlanReport.Failure> failures) {
  static GroupSurvey of(
      Table table, InstantTime time, List<ClusteringGroup> planned, PlanNews news) {
    Staging staging = new Staging(table.storage(), time);
    List<Group> groups = new ArrayList<>();
    List<PlanReport.Failure> failures = new ArrayList<>();
    for (int index = 0; index < planned.size(); index++) {
      int group = index;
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
      Progress progress =
          progressOf(
              table,
              attempts,
              failures.size() > failuresBefore,
              Optional.ofNullable(news.groups().get(group)));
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
    return new GroupSurvey(groups, failures);
  }

  private record Progress(GroupState state, String executor, long rowsDone, long rowsTotal) {}

  private static Progress progressOf(
      Table table, List<Attempt> attempts, boolean hasFailed, Optional<ResultMessage> word) {
    Optional<Manifest> manifest =
        attempts.stream().flatMap(attempt -> attempt.manifest().stream()).findFirst();
    if (manifest.isPresent()) {
      return new Progress(
          GroupState.FINISHED,
          manifest.get().executor(),
          manifest.get().rows(),
          manifest.get().rows());
    }
    Duration lease = table.settings().get(TableSettings.LEASE);
    if (attempts.stream().anyMatch(attempt -> attempt.isRunning(table.platform(), lease))) {
      return word.orElse(null) instanceof GroupProgress latest
          ? new Progress(
              GroupState.RUNNING, latest.executor(), latest.rowsDone(), latest.rowsTotal())
          : new Progress(GroupState.RUNNING, "", 0, 0);
    }
    // The committer deletes the attempts before the plan leaves the timeline's pending state.
    if (word.orElse(null) instanceof GroupFinished finished) {
      return new Progress(
          GroupState.FINISHED, finished.executor(), finished.rows(), finished.rows());
    }
    return new Progress(hasFailed ? GroupState.FAILED : GroupState.WAITING, "", 0, 0);
  }
}
