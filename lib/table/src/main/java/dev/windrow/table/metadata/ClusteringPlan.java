package dev.windrow.table.metadata;

import java.util.List;
import java.util.Optional;

/**
 * The content of a requested clustering.
 *
 * @param partitionsLeft partitions with work that this plan leaves undone, where Hudi's incremental
 *     scheduling looks next
 * @param notes present if Windrow made the plan, or is carrying out one of Hudi's
 */
public record ClusteringPlan(
    List<ClusteringGroup> groups,
    List<String> sortColumns,
    List<String> partitionsLeft,
    Optional<PlanNotes> notes)
    implements Plan {
  public ClusteringPlan {
    groups = List.copyOf(groups);
    sortColumns = List.copyOf(sortColumns);
    partitionsLeft = List.copyOf(partitionsLeft);
  }

  @Override
  public Kind kind() {
    return Kind.CLUSTERING;
  }

  @Override
  public ClusteringPlan with(Optional<PlanNotes> otherNotes) {
    return new ClusteringPlan(groups, sortColumns, partitionsLeft, otherNotes);
  }
}
