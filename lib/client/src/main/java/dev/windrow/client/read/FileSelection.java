package dev.windrow.client.read;

import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The files that a query reads.
 *
 * @param timeline the timeline without the instants that are later than the query
 * @param commitTimes selects rows by {@code _hoodie_commit_time}, or is empty to keep all
 */
public record FileSelection(
    Timeline timeline,
    List<FileSlice> slices,
    Optional<Predicate<String>> commitTimes,
    Checkpoint checkpoint) {
  FileSelection in(Predicate<String> partitions) {
    return new FileSelection(
        timeline,
        slices.stream().filter(slice -> partitions.test(slice.group().partition())).toList(),
        commitTimes,
        checkpoint);
  }

  FileSelection withoutLogs() {
    return new FileSelection(
        timeline,
        slices.stream()
            .filter(slice -> slice.baseFile().isPresent())
            .map(FileSlice::withoutLogs)
            .toList(),
        commitTimes,
        checkpoint);
  }
}
