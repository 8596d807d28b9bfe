package dev.windrow.services.clustering;

import dev.windrow.services.layout.FileKeys;
import dev.windrow.services.layout.KeyRange;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Makes the groups after which every file of a partition is sorted and none overlaps another. Files
 * that overlap must meet in one group for that, however large it is.
 */
record FullOrder(ClusteringPolicy policy, FileKeys keys) {
  /** Sorted files that overlap no more than this are not worth a rewrite. */
  private static final double TOLERATED_DEPTH = 1.02;

  List<List<FileSlice>> groups(List<FileSlice> slices) {
    Map<String, KeyRange> ranges = keys.ranges(slices);
    List<RangedFiles> files = RangedFiles.each(slices, ranges);
    List<List<FileSlice>> groups = new ArrayList<>();
    for (List<RangedFiles> piece : joinSmall(separate(files), files)) {
      if (gainsByRewrite(piece)) {
        groups.add(RangedFiles.join(piece).slices());
      }
    }
    // The keys of a slice of logs alone show only once it has a base file.
    List<FileSlice> unknown =
        slices.stream()
            .filter(slice -> !ranges.containsKey(slice.group().fileId()) && slice.hasLogFiles())
            .toList();
    groups.addAll(new LargestFirst().group(unknown, policy.maxGroupBytes()));
    return groups;
  }

  /** Splits files at every gap between their ranges, on any axis. The pieces are in key order. */
  private static List<List<RangedFiles>> separate(List<RangedFiles> files) {
    if (files.isEmpty()) {
      return List.of();
    }
    for (int axis = 0; files.size() > 1 && axis < files.get(0).range().axes(); axis++) {
      List<List<RangedFiles>> pieces = separateAlong(axis, files);
      if (pieces.size() > 1) {
        return pieces.stream().flatMap(piece -> separate(piece).stream()).toList();
      }
    }
    return List.of(files);
  }

  private static List<List<RangedFiles>> separateAlong(int axis, List<RangedFiles> files) {
    List<List<RangedFiles>> pieces = new ArrayList<>();
    KeyRange passed = null;
    for (RangedFiles file :
        files.stream()
            .sorted(Comparator.comparing(RangedFiles::range, KeyRange.byStart(axis)))
            .toList()) {
      if (passed == null || passed.endsBefore(file.range(), axis)) {
        pieces.add(new ArrayList<>());
      }
      pieces.get(pieces.size() - 1).add(file);
      passed = passed == null ? file.range() : passed.plus(file.range());
    }
    return pieces;
  }

  /** Joins neighbouring pieces of small files, where their group would reach over no other file. */
  private List<List<RangedFiles>> joinSmall(List<List<RangedFiles>> pieces, List<RangedFiles> all) {
    List<List<RangedFiles>> joined = new ArrayList<>();
    for (int from = 0, to; from < pieces.size(); from = to) {
      long room = policy.maxGroupBytes();
      to = from;
      while (to < pieces.size()
          && areSmall(pieces.get(to))
          && (room -= RangedFiles.join(pieces.get(to)).bytes()) >= 0) {
        to++;
      }
      to = Math.max(to, from + 1);
      while (to > from + 1 && !standsAlone(flatten(pieces.subList(from, to)), all)) {
        to = from + (to - from + 1) / 2;
      }
      joined.add(flatten(pieces.subList(from, to)));
    }
    return joined;
  }

  private static List<RangedFiles> flatten(List<List<RangedFiles>> pieces) {
    return pieces.stream().flatMap(List::stream).toList();
  }

  private static boolean standsAlone(List<RangedFiles> piece, List<RangedFiles> all) {
    KeyRange range = RangedFiles.join(piece).range();
    return all.stream().filter(file -> file.range().overlaps(range)).count() == piece.size();
  }

  private boolean areSmall(List<RangedFiles> piece) {
    return piece.stream().flatMap(file -> file.slices().stream()).allMatch(policy::isSmall);
  }

  private boolean gainsByRewrite(List<RangedFiles> piece) {
    List<FileSlice> slices = RangedFiles.join(piece).slices();
    if (slices.stream()
        .anyMatch(slice -> !policy.isInOrder(slice) || policy.rewritesForLogs(List.of(slice)))) {
      return true;
    }
    if (areSmall(piece) && policy.toGroup(slices).outputFiles() < slices.size()) {
      return true;
    }
    return slices.stream().map(policy::runOf).distinct().count() > 1
        && KeyRange.mostOverlapping(piece.stream().map(RangedFiles::range).toList()) > 1
        && new OverlapCoverage(piece, keys, policy).depthOf(piece) > TOLERATED_DEPTH;
  }
}
