package dev.windrow.server.api;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a plan reads, and why it was made.
 *
 * @param groups with their sizes as exact as they can be known
 */
record PlanInputs(String reason, List<ClusteringGroup> groups) {
  static final PlanInputs UNKNOWN = new PlanInputs("", List.of());

  private static final long MIB = 1 << 20;

  static PlanInputs of(Plan plan, Storage storage) {
    Map<String, StorageEntry> stored =
        storage.statFiles(
            plan.groups().stream()
                .filter(PlanInputs::isRounded)
                .flatMap(PlanInputs::pathsOf)
                .toList());
    return new PlanInputs(
        plan.notes().map(PlanNotes::reason).orElse("scheduled by Hudi"),
        plan.groups().stream().map(group -> measured(group, stored)).toList());
  }

  long slices() {
    return groups.stream().mapToLong(group -> group.inputs().size()).sum();
  }

  long bytes() {
    return groups.stream().mapToLong(ClusteringGroup::bytes).sum();
  }

  /** Hudi records whole megabytes, so a small group reads as nothing, or as its logs alone. */
  private static boolean isRounded(ClusteringGroup group) {
    return group.bytes() % MIB == 0 || group.bytes() == group.logBytes();
  }

  /** A group keeps its recorded size once a clean has deleted one of its files. */
  private static ClusteringGroup measured(ClusteringGroup group, Map<String, StorageEntry> stored) {
    if (!pathsOf(group).allMatch(stored::containsKey)) {
      return group;
    }
    long bytes = pathsOf(group).mapToLong(path -> requireNonNull(stored.get(path)).bytes()).sum();
    return new ClusteringGroup(group.inputs(), group.outputFiles(), bytes, group.logBytes());
  }

  private static Stream<String> pathsOf(ClusteringGroup group) {
    return group.inputs().stream().flatMap(input -> input.paths().stream());
  }
}
