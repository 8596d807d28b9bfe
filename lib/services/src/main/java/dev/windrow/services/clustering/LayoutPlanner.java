package dev.windrow.services.clustering;

import dev.windrow.services.layout.FileKeys;
import dev.windrow.services.layout.KeyRange;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Changes a partition's groups so that its files overlap little. It reads footers only if that
 * could matter.
 */
record LayoutPlanner(ClusteringPolicy policy, FileKeys keys) {
  /** Past this many files in a partition, their ranges are not compared. */
  static final int MOST_FILES = 20_000;

  /**
   * The groups to plan.
   *
   * @param isTooDeep whether the depth stays above the limit even after them
   */
  record Groups(List<List<FileSlice>> groups, boolean isTooDeep) {}

  /**
   * Packs the same files again in the order of their keys, so that groups get disjoint ranges. That
   * is of no use if all files overlap.
   */
  List<List<FileSlice>> packByRange(List<List<FileSlice>> packed) {
    int planned = (int) Math.min(packed.size(), policy.maxGroups() + 1L);
    if (!policy.order().isSorted() || planned < 2 || !(policy.strategy() instanceof LargestFirst)) {
      return packed;
    }
    List<FileSlice> slices = packed.stream().limit(planned).flatMap(List::stream).toList();
    List<RangedFiles> files =
        slices.size() > MOST_FILES ? List.of() : RangedFiles.each(slices, keys.ranges(slices));
    if (files.size() < slices.size()
        || KeyRange.mostOverlapping(files.stream().map(RangedFiles::range).toList())
            == files.size()) {
      return packed;
    }
    List<FileSlice> inOrder =
        files.stream()
            .sorted(Comparator.comparing(RangedFiles::range, KeyRange.byStart(0)))
            .flatMap(file -> file.slices().stream())
            .toList();
    return Stream.concat(
            LargestFirst.packInOrder(inOrder, policy.maxGroupBytes()).stream(),
            packed.stream().skip(planned))
        .toList();
  }

  /**
   * Adds files to the groups, or makes more groups, until the depth will be within its limit. It
   * drops groups of sorted files that would gain nothing under that limit.
   *
   * @param resting the files that are free to rewrite, and in no group
   */
  Groups limitDepth(List<List<FileSlice>> planned, List<FileSlice> resting, int mostFiles) {
    Groups unchanged = new Groups(planned, false);
    if (planned.size() + resting.stream().map(policy::runOf).distinct().count()
        <= policy.maxDepth()) {
      return unchanged;
    }
    List<FileSlice> slices = Stream.concat(slicesOf(planned), resting.stream()).toList();
    Map<String, KeyRange> ranges = slices.size() > MOST_FILES ? Map.of() : keys.ranges(slices);
    List<RangedFiles> files = new ArrayList<>(RangedFiles.each(resting, ranges));
    List<List<FileSlice>> groups = new ArrayList<>();
    for (List<FileSlice> group : planned) {
      RangedFiles.of(group, ranges, true).ifPresentOrElse(files::add, () -> groups.add(group));
    }
    if (KeyRange.mostOverlapping(files.stream().map(RangedFiles::range).toList())
        <= policy.maxDepth()) {
      return unchanged;
    }
    OverlapCoverage coverage = new OverlapCoverage(files, keys, policy);
    OverlapReducer reducer = new OverlapReducer(files, coverage, policy, mostFiles);
    reducer.groups().forEach(group -> groups.add(group.slices()));
    if (planned.isEmpty()
        || slicesOf(planned).anyMatch(slice -> !policy.isInOrder(slice) || slice.hasLogFiles())) {
      return new Groups(groups, reducer.isTooDeep());
    }
    // A merge of sorted files can deepen the partition, and the cure for that can bring the small
    // files back.
    double before = Math.max(policy.maxDepth(), coverage.depthOf(RangedFiles.each(slices, ranges)));
    boolean hasFewerFiles =
        groups.stream().mapToLong(group -> policy.toGroup(group).outputFiles() - group.size()).sum()
            < 0;
    boolean gains =
        before > policy.maxDepth()
            ? reducer.depth() < before
            : reducer.depth() <= before && hasFewerFiles;
    return gains
        ? new Groups(groups, reducer.isTooDeep())
        : limitDepth(List.of(), slices, mostFiles);
  }

  private static Stream<FileSlice> slicesOf(List<List<FileSlice>> groups) {
    return groups.stream().flatMap(List::stream);
  }
}
