package dev.windrow.client.replace;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.windrow.client.WriteConflictException;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import dev.windrow.table.view.Partitions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Plans the replacement of whole partitions on one reading of the timeline. Not thread-safe. */
public final class ReplacePlanner {
  private final Table table;
  private final Timeline timeline;
  private final FileSystemView view;
  private final Map<String, List<FileSlice>> slices = new HashMap<>();
  private final PendingWork pending;

  /**
   * By partition, the live groups that active commits wrote. One whose file is lost is replaced
   * too.
   */
  private final Map<String, Set<String>> committedIds;

  /** The replacement's own instant, once it has one, is no obstacle to it. */
  public ReplacePlanner(Table table, Timeline timeline, Optional<InstantTime> own) {
    this.table = table;
    this.timeline = timeline;
    this.view = new FileSystemView(table, timeline);
    this.pending = new PendingWork(table, timeline, own);
    this.committedIds =
        timeline.completedWrites().stream()
            .filter(write -> !timeline.isBeforeStart(write.time()))
            .flatMap(write -> timeline.metadata(write).writeStats().stream())
            .map(WriteStat::group)
            .filter(group -> !group.fileId().isEmpty() && !view.isReplaced(group))
            .collect(groupingBy(FileGroupId::partition, mapping(FileGroupId::fileId, toSet())));
  }

  public Timeline timeline() {
    return timeline;
  }

  /** Every partition's folder, also those without rows. */
  public List<String> partitions() {
    return view.partitions();
  }

  /** The partitions that have a live file group, ascending. */
  public List<String> livePartitions() {
    List<String> all = partitions();
    view.expect(all);
    return all.stream().filter(path -> !slices(path).isEmpty()).toList();
  }

  /** Plans a drop, which also rolls back the drops that were cut short. */
  public ReplacePlan planDrop(Collection<String> paths) {
    return plan(TableOperation.DROP_PARTITION, paths, Map.of())
        .withFailedWrites(
            textsOf(Stream.concat(pending.failedWrites().stream(), pending.ownDrops().stream())));
  }

  /** Plans an overwrite that gives these partitions so many rows. */
  public ReplacePlan planOverwrite(Map<String, Long> newRows, boolean isOfTable) {
    Set<String> paths = new HashSet<>(newRows.keySet());
    if (isOfTable) {
      paths.addAll(livePartitions());
      paths.addAll(committedIds.keySet());
    }
    return plan(TableOperation.OVERWRITE, paths, newRows)
        .withFailedWrites(textsOf(pending.failedWrites().stream()));
  }

  /** Throws if a write, or a plan that Hudi may complete, is at work in a partition of the plan. */
  public ReplacePlan requireNoObstacle(ReplacePlan plan) {
    for (ReplacePlan.Partition partition : plan.partitions()) {
      if (!partition.fileIds().isEmpty() || partition.newRows() > 0) {
        Optional<String> obstacle = obstacleIn(partition.path());
        if (obstacle.isPresent()) {
          throw conflict(partition.path(), obstacle.get());
        }
      }
    }
    return plan;
  }

  /**
   * The checks that count, for a planner whose timeline was read under the lock.
   *
   * @param since the timeline on which the replacement began
   * @param isOfTable whether a write to any partition is a conflict
   */
  public void requireNoConflict(ReplacePlan plan, Timeline since, boolean isOfTable) {
    Set<String> paths = Set.copyOf(plan.paths());
    LaterChanges.between(table, since, timeline)
        .forEach(
            (path, commit) -> {
              if (isOfTable || paths.contains(path)) {
                throw conflict(path, "commit %s changed it meanwhile".formatted(commit));
              }
            });
    requireNoObstacle(plan);
    for (String path : plan.paths()) {
      Optional<InstantTime> clustering = hudisClusteringIn(path);
      if (clustering.isPresent()) {
        throw conflict(
            path, "Hudi planned clustering %s for it meanwhile".formatted(clustering.get()));
      }
    }
  }

  /** Those of a plan's clusterings that no committer of Windrow's would check against it. */
  public List<InstantTime> hudisClusterings(ReplacePlan plan) {
    return plan.clusterings().stream().map(InstantTime::new).filter(pending::isHudis).toList();
  }

  /** The drops of Windrow's that are pending. Whoever holds the lock knows them to be dead. */
  public List<InstantTime> pendingDrops() {
    return pending.ownDrops();
  }

  Optional<String> obstacleIn(String path) {
    return pending.obstacleIn(path, slices(path));
  }

  Optional<InstantTime> hudisClusteringIn(String path) {
    return pending.clusteringsIn(path).stream().filter(pending::isHudis).findFirst();
  }

  List<FileSlice> slices(String path) {
    return slices.computeIfAbsent(path, view::latestSlices);
  }

  long bytesOf(String path) {
    return slices(path).stream().mapToLong(slice -> slice.baseBytes() + slice.logBytes()).sum();
  }

  private ReplacePlan plan(
      TableOperation operation, Collection<String> paths, Map<String, Long> newRows) {
    view.expect(paths.stream().filter(path -> !slices.containsKey(path)).toList());
    List<ReplacePlan.Partition> partitions = new ArrayList<>();
    for (String path : new TreeSet<>(paths)) {
      Set<String> ids = new TreeSet<>(committedIds.getOrDefault(path, Set.of()));
      slices(path).forEach(slice -> ids.add(slice.group().fileId()));
      partitions.add(
          new ReplacePlan.Partition(
              path, List.copyOf(ids), bytesOf(path), newRows.getOrDefault(path, 0L)));
    }
    ReplacePlan plan =
        new ReplacePlan(
            partitions,
            textsOf(paths.stream().flatMap(path -> pending.clusteringsIn(path).stream())),
            List.of());
    TableSupport.requireToReplace(table, timeline, operation, plan.groups());
    return plan;
  }

  private WriteConflictException conflict(String path, String reason) {
    return new WriteConflictException(
        "Cannot replace the partition %s of %s: %s. No row was changed."
            .formatted(Partitions.label(path), table.location(), reason));
  }

  private static List<String> textsOf(Stream<InstantTime> times) {
    return times.distinct().sorted().map(InstantTime::text).toList();
  }
}
