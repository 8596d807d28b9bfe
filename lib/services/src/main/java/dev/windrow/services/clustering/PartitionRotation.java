package dev.windrow.services.clustering;

import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.Numbers;
import dev.windrow.table.metadata.ClusteringGroup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Gives partitions their turn when one plan has no room for all. */
final class PartitionRotation {
  private PartitionRotation() {}

  /**
   * Fills a plan from the sorted partitions in turn. It stops listing at the first partition that
   * has work and does not fit. The next plan starts there, so none waits for ever.
   */
  static Proposal fill(
      List<String> partitions,
      Optional<String> startAt,
      int maxGroups,
      Function<String, PartitionPlanner.Result> planner) {
    List<String> turns = new ArrayList<>(partitions);
    startAt.ifPresent(
        first ->
            Collections.rotate(
                turns, -(int) turns.stream().filter(path -> path.compareTo(first) < 0).count()));
    List<ClusteringGroup> groups = new ArrayList<>();
    List<Skip> skips = new ArrayList<>();
    List<String> left = new ArrayList<>();
    String overLimit =
        "waits for a later plan, as this one has its " + Numbers.count(maxGroups, "group");
    Optional<String> resumeAt = Optional.empty();
    boolean isFull = false;
    for (String partition : turns) {
      if (isFull) {
        skips.add(new Skip(partition, overLimit));
        left.add(partition);
        continue;
      }
      PartitionPlanner.Result result = planner.apply(partition);
      int taken = Math.min(result.groups().size(), maxGroups - groups.size());
      groups.addAll(result.groups().subList(0, taken));
      skips.addAll(result.skips());
      boolean isCut = taken < result.groups().size();
      if (isCut) {
        skips.add(new Skip(partition, taken == 0 ? overLimit : "the rest " + overLimit));
        resumeAt = Optional.of(partition);
        isFull = taken == 0;
      }
      if (result.continues() && resumeAt.isEmpty()) {
        resumeAt = Optional.of(partition);
      }
      if (isCut || result.leftUndone()) {
        left.add(partition);
      }
    }
    return new Proposal(groups, skips, left, resumeAt);
  }
}
