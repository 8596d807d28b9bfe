package dev.windrow.table.metadata;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The content of a requested clustering.
 *
 * @param partitionsLeft partitions with work that this plan leaves undone, where Hudi's incremental
 *     scheduling looks next
 * @param notes present if Windrow made the plan, or is carrying out one of Hudi's
 * @param ringChanges one for each group if the plan resizes buckets, and otherwise none
 */
public record ClusteringPlan(
    List<ClusteringGroup> groups,
    List<String> sortColumns,
    List<String> partitionsLeft,
    Optional<PlanNotes> notes,
    List<RingChange> ringChanges)
    implements Plan {
  public ClusteringPlan {
    groups = List.copyOf(groups);
    sortColumns = List.copyOf(sortColumns);
    partitionsLeft = List.copyOf(partitionsLeft);
    ringChanges = List.copyOf(ringChanges);
  }

  /** A plan that resizes no buckets. */
  public ClusteringPlan(
      List<ClusteringGroup> groups,
      List<String> sortColumns,
      List<String> partitionsLeft,
      Optional<PlanNotes> notes) {
    this(groups, sortColumns, partitionsLeft, notes, List.of());
  }

  /** Whether a plan of any kind splits or merges buckets. */
  public static boolean resizesBuckets(Plan plan) {
    return plan instanceof ClusteringPlan clustering && !clustering.ringChanges.isEmpty();
  }

  /** The file groups that one group of a resize makes. */
  public List<FileGroupId> newBuckets(int group) {
    return ringChanges.get(group).newGroups(groups.get(group).partition());
  }

  /** Those of every group. */
  public List<FileGroupId> newBuckets() {
    return IntStream.range(0, ringChanges.size())
        .mapToObj(this::newBuckets)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Kind kind() {
    return Kind.CLUSTERING;
  }

  @Override
  public ClusteringPlan with(Optional<PlanNotes> otherNotes) {
    return new ClusteringPlan(groups, sortColumns, partitionsLeft, otherNotes, ringChanges);
  }
}
