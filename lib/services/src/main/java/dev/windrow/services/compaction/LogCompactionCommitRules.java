package dev.windrow.services.compaction;

import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.InputConflicts;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.RowCounts;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.LogFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A log compaction commits if its new log supersedes exactly the logs that it read. */
final class LogCompactionCommitRules implements CommitRules {
  /** Awaits every write, since Hudi fails one if a log compaction of its files ends meanwhile. */
  @Override
  public Stream<TimelineInstant> awaitedBeforeCommit(
      PendingPlan pending, List<Manifest> committing) {
    return committing.isEmpty() ? Stream.empty() : pending.timeline().pendingChanges().stream();
  }

  /** A log that is named after its slice cannot be taken back alone once it may have been moved. */
  @Override
  public Optional<String> obstacleToDropping(PendingPlan pending, Set<Integer> groups) {
    if (pending.table().version().namesLogsByOwnInstant()
        || pending.instant().state() == State.REQUESTED) {
      return Optional.empty();
    }
    List<Manifest> winners = pending.staging().winners().map(Winners::winners).orElse(List.of());
    return pending.staging().outcome().map(last -> last.committed(winners)).orElse(winners).stream()
        .filter(moved -> groups.contains(moved.group()))
        .findFirst()
        .map(moved -> "The log of group %d is already in its partition.".formatted(moved.group()));
  }

  /** A later write is no conflict if its log has its own instant, since it is applied last. */
  @Override
  public Map<Integer, String> conflicts(PendingPlan pending, List<Manifest> finished) {
    return InputConflicts.find(pending, pending.table().version().namesLogsByOwnInstant());
  }

  @Override
  public boolean ownsFile(PendingPlan pending, ClusteringGroup group, WriteStat file) {
    return file.group().equals(group.inputs().get(0).group())
        && LogFile.parse(file.fileName(), 0)
            .map(LogFile::fileId)
            .equals(Optional.of(file.group().fileId()));
  }

  /** A log file has no footer whose rows could be counted. */
  @Override
  public void requireAllRows(PendingPlan pending, ClusteringGroup group, Manifest manifest) {
    RowCounts counts = new RowCounts(pending.table().storage(), group, manifest);
    counts.requireLogsApplied(group.inputs());
    counts.requireFilePerSlice();
  }

  @Override
  public List<WriteStat> writeStats(Manifest manifest) {
    return CompactionCommitRules.withLineage(manifest);
  }
}
