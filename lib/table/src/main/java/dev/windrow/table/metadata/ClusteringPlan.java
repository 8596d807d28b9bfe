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
    Optional<PlanNotes> notes) {
  public ClusteringPlan {
    groups = List.copyOf(groups);
    sortColumns = List.copyOf(sortColumns);
    partitionsLeft = List.copyOf(partitionsLeft);
  }

  public List<ClusteringGroup.Input> inputs() {
    return groups.stream().flatMap(group -> group.inputs().stream()).toList();
  }

  public long bytes() {
    return groups.stream().mapToLong(ClusteringGroup::bytes).sum();
  }

  public ClusteringPlan with(Optional<PlanNotes> otherNotes) {
    return new ClusteringPlan(groups, sortColumns, partitionsLeft, otherNotes);
  }
}
