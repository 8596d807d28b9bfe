package dev.windrow.committer;

import static java.util.stream.Collectors.toMap;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWrites;
import dev.windrow.table.view.Claims;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What other writers mean for a plan. They are judged by what they did, never by their times. */
final class Conflicts {
  private Conflicts() {}

  /** Why the plan must give way: it would undo a write, or waits for one that has died. */
  static Optional<String> reasonToYield(PendingPlan pending) {
    return changedInput(pending)
        .or(
            () ->
                awaited(pending)
                    .flatMap(write -> StalledWrites.describe(pending.table(), write).stream())
                    .findFirst()
                    .map("It cannot wait any longer: %s."::formatted));
  }

  /** What has to end before it is known whether the plan conflicts. */
  static Optional<String> reasonToWait(PendingPlan pending) {
    return awaited(pending)
        .findFirst()
        .or(pending.timeline()::pendingMaintenance)
        .map(other -> "The %s %s is still pending.".formatted(other.action().word(), other.time()));
  }

  /**
   * A write that began before the plan did not see it, and may yet update its inputs. An overwrite
   * names the files it replaces only as it completes.
   */
  private static Stream<TimelineInstant> awaited(PendingPlan pending) {
    return pending.timeline().pendingChanges().stream()
        .filter(
            write ->
                pending.notes().pendingWrites().contains(write.time())
                    || write.action() == Action.REPLACE_COMMIT);
  }

  private static Optional<String> changedInput(PendingPlan pending) {
    FileSystemView view = new FileSystemView(pending.table(), pending.timeline());
    Claims claims = Claims.against(pending.time(), pending.timeline());
    Map<FileGroupId, FileSlice> live =
        pending.plan().groups().stream()
            .map(ClusteringGroup::partition)
            .distinct()
            .flatMap(partition -> view.latestSlices(partition).stream())
            .collect(toMap(FileSlice::group, slice -> slice));
    for (ClusteringGroup.Input input : pending.plan().inputs()) {
      FileSlice slice = live.get(input.group());
      if (slice == null) {
        return Optional.of("File group %s has been replaced or deleted.".formatted(input.group()));
      }
      if (!slice.asInput().equals(input)) {
        return Optional.of("A writer has updated file group %s.".formatted(input.group()));
      }
      Optional<String> claimant = claims.claimant(slice);
      if (claimant.isPresent()) {
        return Optional.of(
            "File group %s is being changed by %s.".formatted(input.group(), claimant.get()));
      }
    }
    return Optional.empty();
  }
}
