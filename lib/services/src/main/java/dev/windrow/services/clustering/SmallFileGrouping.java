package dev.windrow.services.clustering;

import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.Table;
import dev.windrow.table.TableSupport;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import java.util.List;

/** Groups a partition's small files, around those that writers are likely to change. */
record SmallFileGrouping(Table table, Exclusions exclusions) implements Grouping {
  /** Hot files share no group with the others, which would be dropped with them. */
  @Override
  public PartitionPlanner.Result plan(
      String partition, List<FileSlice> slices, ClusteringPolicy policy, Timeline timeline) {
    TableSupport.requireNoBuckets(table, slices);
    PartitionPlanner planner =
        new PartitionPlanner(
            policy, timeline.index(FileGroupClaims.class, FileGroupClaims::on)::claimant);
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
    Skip apart = new Skip(partition, HotGroups.APART);
    return planner
        .plan(partition, withoutRecent(others), mostFiles)
        .plus(own)
        .plus(new PartitionPlanner.Result(List.of(), List.of(apart), true));
  }

  private List<FileSlice> withoutRecent(List<FileSlice> slices) {
    return exclusions.recent().map(recent -> recent.markExcluded(slices)).orElse(slices);
  }
}
