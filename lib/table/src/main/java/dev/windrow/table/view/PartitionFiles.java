package dev.windrow.table.view;

import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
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

  private final Map<String, String> tokens = new HashMap<>();

  void add(BaseFile base) {
    InstantTime shared = instants.computeIfAbsent(base.instant(), first -> first);
    bases.add(
        new BaseFile(
            base.fileId(),
            tokens.computeIfAbsent(base.writeToken(), first -> first),
            shared,
            base.bytes()));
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
    BaseFile[] sorted = sortedBases();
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

  /** Sorts numbers made of each id's first letters, and compares strings only where those tie. */
  private BaseFile[] sortedBases() {
    long[] order = new long[bases.size()];
    Arrays.setAll(
        order, place -> (long) startOf(bases.get(place).fileId()) << Integer.SIZE | place);
    Arrays.sort(order);
    BaseFile[] sorted = new BaseFile[order.length];
    Arrays.setAll(sorted, place -> bases.get((int) order[place]));
    for (int from = 0, to = 0; from < order.length; from = to) {
      while (to < order.length && order[to] >> Integer.SIZE == order[from] >> Integer.SIZE) {
        to++;
      }
      Arrays.sort(sorted, from, to, Comparator.comparing(BaseFile::fileId));
    }
    return sorted;
  }

  /** Four letters of seven bits, in an order that never contradicts that of the ids. */
  private static int startOf(String id) {
    int start = 0;
    boolean isAscii = true;
    for (int at = 0; at < 4; at++) {
      int letter = at < id.length() ? id.charAt(at) : 0;
      isAscii &= letter < 0x7F;
      start = start << 7 | (isAscii ? letter : 0x7F);
    }
    return start;
  }
}
