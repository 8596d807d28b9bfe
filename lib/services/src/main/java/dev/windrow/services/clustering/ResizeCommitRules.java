package dev.windrow.services.clustering;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.services.plan.CommitRules;
import dev.windrow.services.plan.EarlierWrites;
import dev.windrow.services.plan.InputConflicts;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.Manifest;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.RingChange;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.Partitions;
import dev.windrow.table.view.SliceLookup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A resize commits each group whose buckets no writer has touched, and gives each partition a ring
 * with the nodes of just those groups.
 *
 * <p>A ring file is deleted only once no outcome can need it, since a paused committer could
 * otherwise delete its successor's. So a ring is never replaced: if it names a group that has to be
 * dropped, all groups of its partition are dropped.
 */
final class ResizeCommitRules implements CommitRules {
  @Override
  public boolean needsEarlierWrites(Table table) {
    return true;
  }

  /** A write that has not seen the plan would take its ring for that of an archived resize. */
  @Override
  public Stream<TimelineInstant> awaitedBeforeCommit(
      PendingPlan pending, List<Manifest> committing) {
    return committing.isEmpty()
        ? Stream.empty()
        : Stream.concat(
            EarlierWrites.pending(pending.table(), pending.timeline(), pending.time()).stream(),
            UnnamedWrites.withBulkInserts(pending));
  }

  @Override
  public Map<Integer, String> conflicts(PendingPlan pending, List<Manifest> finished) {
    Map<Integer, String> reasons =
        new TreeMap<>(InputConflicts.find(pending, /* admitsLaterLogs= */ false));
    byPartition(pending, finished)
        .forEach(
            (partition, groups) -> {
              List<Integer> staying =
                  groups.stream().filter(group -> !reasons.containsKey(group)).toList();
              Optional<HashRing> next = nextRing(pending, partition, staying);
              Optional<HashRing> placed = files(pending, partition).of(pending.time());
              if (next.isEmpty() || (placed.isPresent() && !placed.equals(next))) {
                String reason =
                    "The hash ring of partition %s no longer fits the plan."
                        .formatted(Partitions.label(partition));
                staying.forEach(group -> reasons.put(group, reason));
              }
            });
    return reasons;
  }

  @Override
  public boolean ownsFile(PendingPlan pending, ClusteringGroup group, WriteStat file) {
    return pending.fileIdOfOwnBaseFile(file.fileName()).equals(Optional.of(file.group().fileId()));
  }

  @Override
  public void requireAllRows(PendingPlan pending, ClusteringGroup group, Manifest manifest) {
    if (!manifest.files().stream()
        .map(WriteStat::group)
        .toList()
        .equals(planOf(pending).newBuckets(manifest.group()))) {
      throw new WindrowException(
          "The rewrite of group %d has not one file for each of its new buckets."
              .formatted(manifest.group()));
    }
    new ClusteringCommitRules().requireAllRows(pending, group, manifest);
  }

  @Override
  public List<WriteStat> writeStats(Manifest manifest) {
    return manifest.files();
  }

  @Override
  public List<FileGroupId> replacedGroups(ClusteringGroup group) {
    return group.inputs().stream().map(ClusteringGroup.Input::group).toList();
  }

  /**
   * A writer with dual writes logs its rows to the new buckets as well, where they would count
   * twice.
   */
  @Override
  public List<FileGroupId> replacedIfDropped(PendingPlan pending, int group) {
    return planOf(pending).newBuckets(group);
  }

  @Override
  public Optional<String> obstacleToRollback(Table table, Plan plan) {
    Set<FileGroupId> buckets = Set.copyOf(((ClusteringPlan) plan).newBuckets());
    for (String partition : partitionsOf(plan)) {
      for (StorageEntry file : table.storage().list(partition)) {
        if (LogFile.parse(file.name(), 0)
            .filter(log -> buckets.contains(new FileGroupId(partition, log.fileId())))
            .isPresent()) {
          return Optional.of(
              "a writer has logged rows to its new buckets, such as %s, and only its completion can hide those"
                  .formatted(RelativePaths.join(partition, file.name())));
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public boolean prepareCompletion(
      Transaction transaction, PendingPlan pending, List<Manifest> committing) {
    Map<String, List<Integer>> groups = byPartition(pending, committing);
    transaction.requireLock();
    for (String partition : partitionsOf(pending.plan())) {
      RingFiles files = files(pending, partition);
      if (!groups.containsKey(partition)) {
        files.delete(pending.time());
      } else if (files.of(pending.time()).isEmpty()) {
        HashRing next =
            nextRing(pending, partition, groups.get(partition))
                .orElseThrow(
                    () -> new TransientException("A hash ring changed while it was read."));
        files.place(transaction, next, pending.time());
      }
    }
    return true;
  }

  @Override
  public void prepareRollback(PendingPlan pending) {
    partitionsOf(pending.plan())
        .forEach(partition -> files(pending, partition).delete(pending.time()));
  }

  @Override
  public void afterCompletion(Table table, InstantTime plan) {
    FailedGroups.deleteBefore(table.storage(), plan);
    if (!table.version().hasWritersThatFailOnRingMarkers()) {
      Timeline timeline = table.readTimeline();
      timeline.write(plan).stream()
          .flatMap(done -> timeline.metadata(done).writeStats().stream())
          .map(file -> file.group().partition())
          .distinct()
          .forEach(partition -> new RingFiles(table.storage(), partition).markCompleted(plan));
    }
  }

  static Optional<HashRing> ringOf(Table table, Timeline timeline, String partition) {
    return new RingFiles(table.storage(), partition)
        .inForce(timeline, SliceLookup.of(table, timeline).latestIn(partition));
  }

  /** Empty unless the ring in force is the one that the groups were planned on. */
  private static Optional<HashRing> nextRing(
      PendingPlan pending, String partition, List<Integer> groups) {
    List<RingChange> changes = groups.stream().map(planOf(pending).ringChanges()::get).toList();
    return ringOf(pending.table(), pending.timeline(), partition)
        .filter(ring -> changes.stream().allMatch(change -> change.sequence() == ring.sequence()))
        .map(ring -> ring.after(changes));
  }

  private static Map<String, List<Integer>> byPartition(
      PendingPlan pending, List<Manifest> manifests) {
    return manifests.stream()
        .map(Manifest::group)
        .collect(
            groupingBy(
                group -> pending.group(group).partition(), TreeMap::new, Collectors.toList()));
  }

  private static List<String> partitionsOf(Plan plan) {
    return plan.groups().stream().map(ClusteringGroup::partition).distinct().toList();
  }

  private static RingFiles files(PendingPlan pending, String partition) {
    return new RingFiles(pending.table().storage(), partition);
  }

  private static ClusteringPlan planOf(PendingPlan pending) {
    return (ClusteringPlan) pending.plan();
  }
}
