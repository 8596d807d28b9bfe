package dev.windrow.services.clustering;

import static java.util.stream.Collectors.toSet;

import dev.windrow.services.plan.Skip;
import dev.windrow.table.Numbers;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The files of a partition that are in no group, by the reason why. */
final class UnplannedFiles {
  private final Map<String, List<FileSlice>> byReason = new LinkedHashMap<>();
  private final List<FileSlice> resting = new ArrayList<>();
  private boolean hasBlocked;

  /** Adds a file that could be rewritten, if there were a need. */
  void addResting(String reason, FileSlice slice) {
    add(reason, slice);
    resting.add(slice);
  }

  /** Adds a file that may need work, and has to wait. */
  void addBlocked(String reason, FileSlice slice) {
    add(reason, slice);
    hasBlocked = true;
  }

  void add(String reason, FileSlice slice) {
    byReason.computeIfAbsent(reason, first -> new ArrayList<>()).add(slice);
  }

  List<FileSlice> resting() {
    return resting;
  }

  boolean hasBlocked() {
    return hasBlocked;
  }

  /** Takes out the files that these groups have after all. */
  void remove(List<List<FileSlice>> groups) {
    Set<FileGroupId> planned =
        groups.stream().flatMap(List::stream).map(FileSlice::group).collect(toSet());
    byReason.values().forEach(slices -> slices.removeIf(slice -> planned.contains(slice.group())));
    byReason.values().removeIf(List::isEmpty);
  }

  List<Skip> toSkips(String partition) {
    return byReason.entrySet().stream()
        .map(
            files ->
                new Skip(
                    partition,
                    Numbers.count(files.getValue().size(), "file") + ": " + files.getKey()))
        .toList();
  }
}
