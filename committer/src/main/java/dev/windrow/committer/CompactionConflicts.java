package dev.windrow.committer;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.staging.AppliedLogs;
import dev.windrow.table.staging.Manifest;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.CompactionInputs;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What other writers mean for a compaction. Their later logs join its new slices, and are no
 * conflict.
 */
final class CompactionConflicts {
  private CompactionConflicts() {}

  /** Why the winners' files would hide a write or outlive their group, and must be made again. */
  static Optional<String> staleInput(PendingPlan pending) {
    CompactionInputs inputs =
        new CompactionInputs(pending.table(), pending.timeline(), pending.time());
    for (Manifest winner : pending.staging().winners().orElse(List.of())) {
      ClusteringGroup.Input planned = pending.plan().groups().get(winner.group()).inputs().get(0);
      Optional<ClusteringGroup.Input> read =
          winner.merges().stream().map(AppliedLogs::slice).findFirst();
      if (!inputs.of(planned).equals(read)) {
        return Optional.of(
            "File group %s changed while it was compacted.".formatted(planned.group()));
      }
    }
    return Optional.empty();
  }

  /** An overwrite names the groups it replaces only as it completes. */
  static Stream<TimelineInstant> awaited(PendingPlan pending) {
    return Stream.concat(
        CompactionInputs.awaited(pending.table(), pending.timeline(), pending.time()).stream(),
        pending.timeline().pendingChanges().stream()
            .filter(write -> write.action() == Action.REPLACE_COMMIT));
  }

  /** A file that an earlier run left under the plan's time would come alive beside the winner's. */
  static void requireNoTwins(PendingPlan pending, List<WriteStat> winners) {
    Set<String> own = winners.stream().map(WriteStat::path).collect(toSet());
    for (String path : pending.filesInPartitions()) {
      if (!own.contains(path)) {
        throw new WindrowException(
            pending.table().storage().locationOf(path) + " is left from an earlier run.");
      }
    }
  }
}
