package dev.windrow.services.clustering;

import dev.windrow.services.layout.FooterKeys;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.table.LruCache;
import dev.windrow.table.Table;
import dev.windrow.table.TableSupport;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Groups a partition's small and overlapping files, around those that writers are likely to change.
 */
record SmallFileGrouping(Table table, Exclusions exclusions) implements Grouping {
  /**
   * Sorted partitions that needed nothing, so that their footers are not read again until they
   * change.
   */
  private static final LruCache<String, Idle> IDLE = new LruCache<>(50_000);

  private record Idle(int inputsHash, PartitionPlanner.Result result) {}

  @Override
  public PartitionPlanner.Result plan(
      String partition, List<FileSlice> slices, ClusteringPolicy policy, Timeline timeline) {
    TableSupport.requireNoBuckets(table, slices);
    // A plug-in strategy may go by more than the files, so its answer is not kept.
    if (!policy.limitsDepth()
        || !exclusions.hot().isEmpty()
        || !(policy.strategy() instanceof LargestFirst)) {
      return planAroundHot(partition, slices, policy, timeline);
    }
    String location = table.storage().locationOf(partition);
    int inputsHash = Objects.hash(slices, policy);
    Optional<Idle> idle = IDLE.get(location).filter(known -> known.inputsHash() == inputsHash);
    if (idle.isPresent()) {
      return idle.get().result();
    }
    PartitionPlanner.Result result = planAroundHot(partition, slices, policy, timeline);
    if (result.groups().isEmpty() && !result.leftUndone()) {
      IDLE.put(location, new Idle(inputsHash, result));
    }
    return result;
  }

  /** Hot files share no group with the others, which would be dropped with them. */
  private PartitionPlanner.Result planAroundHot(
      String partition, List<FileSlice> slices, ClusteringPolicy policy, Timeline timeline) {
    PartitionPlanner planner =
        new PartitionPlanner(
            policy,
            timeline.index(FileGroupClaims.class, FileGroupClaims::on)::claimant,
            new FooterKeys(table, timeline, policy.order()));
    HotGroups hot = exclusions.hot();
    int mostFiles = hot.mostFilesInAGroup(partition, slices.size());
    if (!hot.haveTheirTurn() || slices.stream().noneMatch(hot::contains)) {
      return planner.plan(partition, hot.markExcluded(withoutRecent(slices)), mostFiles);
    }
    PartitionPlanner.Result own =
        planner.plan(partition, slices.stream().filter(hot::contains).toList());
    List<FileSlice> others = slices.stream().filter(slice -> !hot.contains(slice)).toList();
    if (others.isEmpty()) {
      return own;
    }

    return planner
        .plan(partition, withoutRecent(others), mostFiles)
        .plus(own)
        .plus(PartitionPlanner.skipped(partition, HotGroups.APART, true));
  }

  private List<FileSlice> withoutRecent(List<FileSlice> slices) {
    return exclusions.recent().map(recent -> recent.markExcluded(slices)).orElse(slices);
  }
}
