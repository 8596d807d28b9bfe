package dev.windrow.services.compaction;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.SliceLookup;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the files that a pending compaction must fold into each new base file. Readers decide by
 * names and times which logs that file hides, so this uses the listing and not only the plan. Not
 * thread-safe.
 */
final class CompactionInputs {
  private final Table table;
  private final Timeline timeline;
  private final InstantTime plan;
  private final SliceLookup slices;

  public CompactionInputs(Table table, Timeline timeline, InstantTime plan) {
    this.table = table;
    this.timeline = timeline;
    this.plan = plan;
    this.slices = SliceLookup.of(table, timeline);
  }

  /** Returns nothing if the group has been replaced or already has a later base file. */
  public Optional<ClusteringGroup.Input> of(ClusteringGroup.Input planned) {
    FileGroupId group = planned.group();
    FileSlice slice = slices.latest(group).orElse(null);
    if (slices.isReplaced(group)
        || (slice != null && slice.baseInstant().isAfter(plan) && slice.baseFile().isPresent())) {
      return Optional.empty();
    }
    if (slice == null) {
      // An overwrite that began before the plan can be cleaned and archived while that is pending.
      if (table.version().recordsCompletionTimes()) {
        return Optional.empty();
      }
      throw missing(planned.firstPath());
    }
    Set<String> listed = Set.copyOf(planned.logFiles());
    ClusteringGroup.Input found =
        new ClusteringGroup.Input(
            group,
            slice.asInput().baseFile(),
            slice.logFiles().stream()
                .filter(log -> listed.contains(log.name()) || precedesPlan(log))
                .map(LogFile::name)
                .toList());
    if (found.baseFile().isEmpty() || !slice.baseInstant().isAfter(planned.baseInstant())) {
      Set<String> present = Set.copyOf(found.paths());
      for (String path : planned.paths()) {
        if (!present.contains(path)) {
          throw missing(path);
        }
      }
    }
    return Optional.of(found);
  }

  /** Whether an executor that read this slice, or none, read just what it would have to now. */
  boolean areExactly(ClusteringGroup.Input planned, Optional<ClusteringGroup.Input> read) {
    try {
      return of(planned).equals(read);
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException missing) {
      return false;
    }
  }

  private boolean precedesPlan(LogFile log) {
    return table.version().namesLogsByOwnInstant()
        ? timeline
            .write(log.instant())
            .filter(write -> write.completionOrder().isBefore(plan))
            .isPresent()
        : log.instant().isBefore(plan);
  }

  private WindrowException missing(String path) {
    return new WindrowException(
        table.storage().locationOf(path) + " is in the plan, but no longer part of the table.");
  }
}
