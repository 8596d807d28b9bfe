package dev.windrow.services.health;

import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.Proposal;
import dev.windrow.table.metadata.ClusteringGroup;
import java.util.List;

/**
 * What one plan made now would do.
 *
 * @param kind the plan's kind, such as {@code clustering}
 * @param filesBefore the base files and logs that it would read
 * @param filesAfter the files that would take their place
 */
public record PlanGain(String kind, long filesBefore, long filesAfter, long bytesRewritten) {
  static PlanGain of(PlanKind kind, Proposal proposal) {
    List<ClusteringGroup> groups = proposal.groups();
    return new PlanGain(
        kind.label(),
        groups.stream().mapToLong(ClusteringGroup::inputFiles).sum(),
        groups.stream().mapToLong(ClusteringGroup::outputFiles).sum(),
        groups.stream().mapToLong(ClusteringGroup::bytes).sum());
  }
}
