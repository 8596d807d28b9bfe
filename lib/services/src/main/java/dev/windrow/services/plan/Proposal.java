package dev.windrow.services.plan;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a plan made now would hold, and why it would leave the rest.
 *
 * @param partitionsLeft partitions that may still need work afterwards
 * @param resumeAt where the next plan starts, if the limit on groups cut this one short or it
 *     leaves a group that failed for later
 */
public record Proposal(
    List<ClusteringGroup> groups,
    List<Skip> skips,
    List<String> partitionsLeft,
    Optional<String> resumeAt) {

  public boolean isEmpty() {
    return groups.isEmpty();
  }

  /** A proposal can depend on the hour, which Hudi's DAY_ROLLING takes in the JVM's zone. */
  public static int hourOfDay(Table table) {
    return table.platform().now().atZone(ZoneId.systemDefault()).getHour();
  }

  /** Makes another plan due after this one, if the limit on groups has not done so. */
  Proposal resumingAt(String partition) {
    return new Proposal(groups, skips, partitionsLeft, resumeAt.or(() -> Optional.of(partition)));
  }

  /** The partitions that have a group, in order. */
  public List<String> plannedPartitions() {
    return groups.stream().map(ClusteringGroup::partition).distinct().sorted().toList();
  }

  /** Takes the planned partitions from a fresh proposal, and keeps what this says of the others. */
  public Proposal refreshedBy(Proposal fresh) {
    Set<String> planned = Set.copyOf(plannedPartitions());
    return new Proposal(
            fresh.groups, fresh.skips, fresh.partitionsLeft, fresh.resumeAt.or(() -> resumeAt))
        .plus(
            skips.stream().filter(skip -> !planned.contains(skip.partition())).toList(),
            partitionsLeft);
  }

  /** The same proposal with more skips, and more partitions left undone. */
  public Proposal plus(List<Skip> moreSkips, List<String> moreLeft) {
    return new Proposal(
        groups,
        Stream.concat(skips.stream(), moreSkips.stream())
            .sorted(Comparator.comparing(Skip::partition))
            .toList(),
        Stream.concat(partitionsLeft.stream(), moreLeft.stream()).distinct().sorted().toList(),
        resumeAt);
  }
}
