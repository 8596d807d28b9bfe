package dev.windrow.table.metadata;

import java.util.List;
import java.util.Optional;

/**
 * The content of a requested compaction or log compaction.
 *
 * @param groups of one slice each
 * @param partitionsLeft partitions with logs that this plan leaves, where Hudi's incremental
 *     scheduling looks next
 */
public record CompactionPlan(
    Plan.Kind kind,
    List<ClusteringGroup> groups,
    List<String> partitionsLeft,
    Optional<PlanNotes> notes)
    implements Plan {
  public CompactionPlan {
    groups = List.copyOf(groups);
    partitionsLeft = List.copyOf(partitionsLeft);
  }

  @Override
  public CompactionPlan with(Optional<PlanNotes> otherNotes) {
    return new CompactionPlan(kind, groups, partitionsLeft, otherNotes);
  }
}
