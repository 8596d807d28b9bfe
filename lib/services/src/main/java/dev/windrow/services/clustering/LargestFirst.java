package dev.windrow.services.clustering;

import dev.windrow.planner.PlanStrategy;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Hudi's packing: largest first, closing a group when the next slice would overfill it. */
public final class LargestFirst implements PlanStrategy {
  static final String NAME = "largest-first";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<List<FileSlice>> group(List<FileSlice> candidates, long maxGroupBytes) {
    return packInOrder(largestFirst(candidates), maxGroupBytes);
  }

  static List<List<FileSlice>> packInOrder(List<FileSlice> slices, long maxGroupBytes) {
    List<List<FileSlice>> groups = new ArrayList<>();
    long room = 0;
    for (FileSlice next : slices) {
      if (groups.isEmpty() || next.baseBytes() > room) {
        groups.add(new ArrayList<>());
        room = maxGroupBytes;
      }
      groups.get(groups.size() - 1).add(next);
      room -= next.baseBytes();
    }
    return groups;
  }

  /**
   * A total order, so that the same table always yields the same plan. It sorts numbers made of
   * each slice's rank by size and its place by id, which matters when there are a million.
   */
  private static List<FileSlice> largestFirst(List<FileSlice> candidates) {
    List<FileSlice> byId = new ArrayList<>(candidates);
    byId.sort(Comparator.comparing(slice -> slice.group().fileId()));
    long[] sizes = byId.stream().mapToLong(FileSlice::baseBytes).toArray();
    long[] ascending = LongStream.of(sizes).sorted().toArray();
    return IntStream.range(0, sizes.length)
        .mapToLong(
            place ->
                (long) (sizes.length - Arrays.binarySearch(ascending, sizes[place])) << Integer.SIZE
                    | place)
        .sorted()
        .mapToObj(key -> byId.get((int) key))
        .toList();
  }

  /** All instances are alike, so that policies compare by their settings. */
  @Override
  public boolean equals(Object other) {
    return other instanceof LargestFirst;
  }

  @Override
  public int hashCode() {
    return NAME.hashCode();
  }
}
