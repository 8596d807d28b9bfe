package dev.windrow.client.read;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Selects the file slices of the table as it is now, or as it was at a time. */
record SnapshotSelector(Table table, Timeline timeline, Predicate<String> partitions) {

  /** A cleaned version of a file group, which was current from one instant until another. */
  private record CleanedSlice(InstantTime from, InstantTime until) {}

  FileSelection latest() {
    return select(
        timeline,
        CompletedWrites.of(table, timeline, Optional.empty()).checkpoint(entry -> true, timeline));
  }

  /** Selects by the times at which commits began, as Hudi's time travel does. */
  FileSelection asOf(InstantTime time) {
    CompletedWrites history =
        CompletedWrites.of(table, timeline, Optional.of(time).filter(timeline::isBeforeStart));
    Checkpoint checkpoint = history.checkpoint(entry -> !entry.time().isAfter(time), timeline);
    // The files are listed before the check, so that one cleaned in between is noticed.
    FileSelection selection =
        select(
            timeline.without(time::isBefore),
            checkpoint.equals(Checkpoint.START) ? Checkpoint.at(time) : checkpoint);
    List<CleanedSlice> cleanedSlices = cleanedSlices(history);
    if (cleanedSlices.stream()
        .anyMatch(gone -> !gone.from.isAfter(time) && gone.until.isAfter(time))) {
      throw new WindrowException(
          "Cannot read %s as of %s: files of that time have been cleaned away. The earliest usable instant is %s."
              .formatted(
                  table.location(),
                  time,
                  Collections.max(cleanedSlices, Comparator.comparing(CleanedSlice::until)).until));
    }
    return selection;
  }

  private FileSelection select(Timeline visible, Checkpoint checkpoint) {
    FileSystemView view = new FileSystemView(table, visible);
    List<FileSlice> slices =
        view.latestSlicesIn(view.partitions().stream().filter(partitions).toList());
    return new FileSelection(visible, slices, Optional.empty(), checkpoint);
  }

  /** Finds cleaned versions by comparing commits with storage, whatever the cleaning policy. */
  private List<CleanedSlice> cleanedSlices(CompletedWrites history) {
    ExistingFiles stored = new ExistingFiles(table.storage());
    Map<FileGroupId, InstantTime> versions = new HashMap<>();
    List<CleanedSlice> cleanedSlices = new ArrayList<>();
    for (CompletedWrites.Entry entry :
        history.entries().stream()
            .sorted(Comparator.comparing(CompletedWrites.Entry::time))
            .toList()) {
      CommitMetadata commit = entry.metadata().get();
      for (WriteStat stat : commit.writeStats()) {
        if (partitions.test(stat.group().partition())
            && BaseFile.parse(stat.fileName(), 0).isPresent()) {
          Optional<InstantTime> seen =
              Optional.ofNullable(versions.put(stat.group(), entry.time()));
          // After a saved commit's version there may be others, whose commits have been archived.
          seen.filter(time -> !timeline.isBeforeStart(time))
              .or(() -> stat.lineage().previous())
              .or(() -> seen)
              .filter(
                  before ->
                      before.isBefore(entry.time())
                          && !stored.instantsOf(stat.group()).contains(before))
              .ifPresent(before -> cleanedSlices.add(new CleanedSlice(before, entry.time())));
        }
      }
      for (FileGroupId group : commit.replaced()) {
        Optional<InstantTime> last = Optional.ofNullable(versions.remove(group));
        if (partitions.test(group.partition())
            && !last.map(stored.instantsOf(group)::contains)
                .orElse(!stored.instantsOf(group).isEmpty())) {
          cleanedSlices.add(new CleanedSlice(last.orElse(Checkpoint.START.time()), entry.time()));
        }
      }
    }
    return cleanedSlices;
  }
}
