package dev.windrow.services.clustering;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.RingChange;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.List;

/** How one kind of clustering makes groups of a partition's slices. */
interface Grouping {
  /** Slices that must stay out are marked as doubted. */
  PartitionPlanner.Result plan(
      String partition, List<FileSlice> slices, ClusteringPolicy policy, Timeline timeline);

  /** What each of a plan's groups does to a hash ring, if this kind changes any. */
  default List<RingChange> ringChanges(List<ClusteringGroup> groups, Timeline timeline) {
    return List.of();
  }
}
