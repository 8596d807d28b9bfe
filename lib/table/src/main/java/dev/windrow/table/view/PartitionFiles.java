package dev.windrow.table.view;

import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** One partition's data files, kept with no object for each group, as there can be a million. */
final class PartitionFiles {
  private final List<BaseFile> bases = new ArrayList<>();
  private final NavigableMap<String, List<LogFile>> logs = new TreeMap<>();
  private final Map<String, List<LogFile>> changeFiles = new HashMap<>();
  private final Map<InstantTime, InstantTime> instants = new HashMap<>();

  void add(BaseFile base) {
    InstantTime shared = instants.computeIfAbsent(base.instant(), first -> first);
    bases.add(new BaseFile(base.fileId(), base.writeToken(), shared, base.bytes()));
  }

  void add(LogFile log) {
    logs.computeIfAbsent(log.fileId(), first -> new ArrayList<>()).add(log);
  }

  void addChangeFile(LogFile file) {
    changeFiles.computeIfAbsent(file.fileId(), first -> new ArrayList<>()).add(file);
    logs.putIfAbsent(file.fileId(), new ArrayList<>());
  }

  List<LogFile> changeFilesOf(String fileId) {
    return changeFiles.getOrDefault(fileId, List.of());
  }

  /** In the order of their file ids. */
  void forEachGroup(BiConsumer<String, LatestSliceResolver.GroupFiles> action) {
    BaseFile[] sorted = bases.toArray(BaseFile[]::new);
    Arrays.parallelSort(sorted, (one, other) -> one.fileId().compareTo(other.fileId()));
    Deque<String> idsWithLogs = new ArrayDeque<>(logs.keySet());
    int next = 0;
    while (next < sorted.length || !idsWithLogs.isEmpty()) {
      boolean hasLogs =
          !idsWithLogs.isEmpty()
              && (next == sorted.length
                  || idsWithLogs.element().compareTo(sorted[next].fileId()) <= 0);
      String fileId = hasLogs ? idsWithLogs.remove() : sorted[next].fileId();
      int first = next;
      while (next < sorted.length && sorted[next].fileId().equals(fileId)) {
        next++;
      }
      action.accept(
          fileId,
          new LatestSliceResolver.GroupFiles(
              Arrays.asList(sorted).subList(first, next), logs.getOrDefault(fileId, List.of())));
    }
  }
}
