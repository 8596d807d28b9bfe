package dev.windrow.services.compaction;

import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.EarlierWrites;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.RowCounts;
import dev.windrow.services.staging.AppliedLogs;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.schema.SchemaHistory;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.SliceLookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A compaction commits if each executor read exactly the files that its new base file hides. Later
 * logs join the new slices, and are no conflict.
 */
final class CompactionCommitRules implements CommitRules {
  @Override
  public boolean needsEarlierWrites(Table table) {
    return !table.version().namesLogsByOwnInstant();
  }

  /** Where logs are named after their slice, a write older than the plan logs to the old slice. */
  @Override
  public List<TimelineInstant> awaitedBeforeRewrite(
      Table table, Timeline timeline, InstantTime plan) {
    return needsEarlierWrites(table) ? EarlierWrites.pending(table, timeline, plan) : List.of();
  }

  /**
   * An overwrite names the groups that it replaces only as it completes. Hudi fails a write if a
   * later compaction of its files completes first. And if a slice is dropped where logs are named
   * after the plan, any write may be about to give it such a log.
   */
  @Override
  public Stream<TimelineInstant> awaitedBeforeCommit(
      PendingPlan pending, List<Manifest> committing) {
    Table table = pending.table();
    if (!table.version().namesLogsByOwnInstant()
        && committing.size() < pending.plan().groups().size()) {
      return pending.timeline().pendingChanges().stream();
    }
    return Stream.concat(
        awaitedBeforeRewrite(table, pending.timeline(), pending.time()).stream(),
        pending.timeline().pendingChanges().stream()
            .filter(
                write ->
                    write.action() == Action.REPLACE_COMMIT
                        || (write.time().isBefore(pending.time())
                            && checksConflicts(table, write))));
  }

  /**
   * Whether a live writer will check this write for conflicts. Hudi's default writer checks none,
   * and is known by having no heartbeat.
   */
  private static boolean checksConflicts(Table table, TimelineInstant write) {
    return new Heartbeat(table.storage(), write.time()).lastSignOfLife().isPresent()
        && StalledWriteDetector.describe(table, write).isEmpty();
  }

  @Override
  public Map<Integer, String> conflicts(PendingPlan pending, List<Manifest> finished) {
    SliceLookup.of(pending.table(), pending.timeline()).expect(pending.plan());
    CompactionInputs inputs =
        new CompactionInputs(pending.table(), pending.timeline(), pending.time());
    Map<Integer, String> reasons = new TreeMap<>();
    for (Manifest manifest : finished) {
      ClusteringGroup.Input planned = pending.group(manifest.group()).inputs().get(0);
      if (!inputs.areExactly(planned, manifest.mergedSlices().stream().findFirst())) {
        reasons.put(
            manifest.group(),
            "File group %s changed while it was compacted.".formatted(planned.group()));
      }
    }
    return reasons;
  }

  /**
   * A log that is named after the plan begins a new slice when the plan completes. Without a base
   * file of the plan's time, that slice would hide all earlier rows of its file group.
   */
  @Override
  public Optional<String> obstacleToDropping(PendingPlan pending, Set<Integer> groups) {
    if (pending.table().version().namesLogsByOwnInstant()) {
      return Optional.empty();
    }
    SliceLookup slices = SliceLookup.of(pending.table(), pending.timeline());
    return groups.stream()
        .sorted()
        .flatMap(group -> slices.latest(pending.group(group).inputs().get(0).group()).stream())
        .filter(
            slice ->
                slice.logFiles().stream().anyMatch(log -> log.instant().equals(pending.time())))
        .findFirst()
        .map(
            slice ->
                "A writer has logged to file group %s under the plan's time, so the plan cannot complete without it."
                    .formatted(slice.group()));
  }

  /**
   * Beside writers a slice is copied even before it has such a log, since one may come at any time.
   * That is not done on HDFS, where a writer without a log of its own would append to a copied one.
   */
  @Override
  public Optional<Manifest> standIn(PendingPlan pending, int group) {
    Table table = pending.table();
    boolean mayGetLog =
        !table.version().namesLogsByOwnInstant()
            && pending.hasWriters()
            && !table.storage().supports(Capability.APPEND);
    // Under schema-on-read a file's name says which columns it has, so it cannot take another.
    return (mayGetLog || obstacleToDropping(pending, Set.of(group)).isPresent())
            && SchemaHistory.of(table, pending.timeline()).isEmpty()
        ? new SliceCopy(pending, group).stage()
        : Optional.empty();
  }

  @Override
  public boolean ownsFile(PendingPlan pending, ClusteringGroup group, WriteStat file) {
    return file.group().equals(group.inputs().get(0).group())
        && pending.fileIdOfOwnBaseFile(file.fileName()).equals(Optional.of(file.group().fileId()));
  }

  @Override
  public void requireAllRows(PendingPlan pending, ClusteringGroup group, Manifest manifest) {
    RowCounts counts = new RowCounts(pending.table().storage(), group, manifest);
    counts.requireFilePerSlice();
    counts.requireRowsOf(manifest.mergedSlices());
  }

  @Override
  public List<WriteStat> writeStats(Manifest manifest) {
    return withLineage(manifest);
  }

  /** The write stats of a file group that keeps its id, each with the slice that it follows. */
  static List<WriteStat> withLineage(Manifest manifest) {
    return manifest.files().stream()
        .map(file -> withLineage(file, manifest.merges().get(0)))
        .toList();
  }

  private static WriteStat withLineage(WriteStat file, AppliedLogs merge) {
    ClusteringGroup.Input slice = merge.slice();
    InstantTime previous =
        LogFile.parse(file.fileName(), 0).map(LogFile::instant).orElseGet(slice::baseInstant);
    Lineage lineage =
        new Lineage(
            Optional.of(previous),
            slice.baseFile(),
            merge.inserts(),
            merge.updates(),
            merge.deletes());
    return new WriteStat(
        file.group(), file.fileName(), file.rows(), file.bytes(), file.createMillis(), lineage);
  }
}
