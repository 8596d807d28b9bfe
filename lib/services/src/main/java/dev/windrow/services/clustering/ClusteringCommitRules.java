package dev.windrow.services.clustering;

import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.InputConflicts;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.RowCounts;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A clustering commits each group whose inputs no writer has touched, and replaces those. */
final class ClusteringCommitRules implements CommitRules {
  @Override
  public boolean needsEarlierWrites(Table table) {
    return true;
  }

  @Override
  public Stream<TimelineInstant> awaitedBeforeCommit(
      PendingPlan pending, List<Manifest> committing) {
    return committing.isEmpty() ? Stream.empty() : UnnamedWrites.of(pending);
  }

  @Override
  public Map<Integer, String> conflicts(PendingPlan pending, List<Manifest> finished) {
    return InputConflicts.find(pending, /* admitsLaterLogs= */ false);
  }

  @Override
  public boolean ownsFile(PendingPlan pending, ClusteringGroup group, WriteStat file) {
    return pending.fileIdOfOwnBaseFile(file.fileName()).equals(Optional.of(file.group().fileId()));
  }

  @Override
  public void requireAllRows(PendingPlan pending, ClusteringGroup group, Manifest manifest) {
    RowCounts counts = new RowCounts(pending.table().storage(), group, manifest);
    counts.requireLogsApplied(group.inputs());
    counts.requireRowsOf(group.inputs());
  }

  @Override
  public List<WriteStat> writeStats(Manifest manifest) {
    return manifest.files();
  }

  @Override
  public List<FileGroupId> replacedGroups(ClusteringGroup group) {
    return group.inputs().stream().map(ClusteringGroup.Input::group).toList();
  }

  @Override
  public void afterCompletion(Table table, InstantTime plan) {
    FailedGroups.deleteBefore(table.storage(), plan);
  }
}
