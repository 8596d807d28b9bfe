package dev.windrow.services.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * The keys of a fair sample of a partition's rows, numbered along the first axis. The share of them
 * that a range holds is the share of the partition's rows for which readers must open that file.
 */
public final class KeySample {
  private static final int KEYS = 8192;

  private final int size;

  /** For each axis, the keys' places in ascending order, and each key's position among those. */
  private final List<List<byte[]>> sorted = new ArrayList<>();

  private final List<int[]> positions = new ArrayList<>();

  /** The samples hold keys, with a place for each axis. */
  public KeySample(List<RowSample> files) {
    List<byte[][]> keys =
        RowSample.pool(files, KEYS, (one, other) -> Arrays.compareUnsigned(one[0], other[0]));
    size = keys.size();
    for (int axis = 0; size > 0 && axis < keys.get(0).length; axis++) {
      int along = axis;
      List<byte[]> places =
          keys.stream().map(key -> key[along]).sorted(Arrays::compareUnsigned).toList();
      sorted.add(places);
      positions.add(keys.stream().mapToInt(key -> countBelow(places, key[along], false)).toArray());
    }
  }

  public int size() {
    return size;
  }

  /** The numbers of the keys in a range. */
  public BitSet within(KeyRange range) {
    BitSet held = new BitSet();
    if (size > 0) {
      held.set(startOf(range, 0), Math.max(startOf(range, 0), endOf(range, 0)));
    }
    for (int axis = 1; axis < sorted.size(); axis++) {
      int start = startOf(range, axis);
      int end = endOf(range, axis);
      int[] along = positions.get(axis);
      for (int key = held.nextSetBit(0); key >= 0; key = held.nextSetBit(key + 1)) {
        held.set(key, along[key] >= start && along[key] < end);
      }
    }
    return held;
  }

  /** For each key, how many of the ranges hold it. */
  public int[] depths(List<KeyRange> ranges) {
    int[] depths = new int[size];
    ranges.forEach(range -> within(range).stream().forEach(key -> depths[key]++));
    return depths;
  }

  /** How many keys lie before a range on one axis. */
  int startOf(KeyRange range, int axis) {
    return countBelow(sorted.get(axis), range.low()[axis], false);
  }

  /** How many keys do not lie after a range on one axis. */
  int endOf(KeyRange range, int axis) {
    return countBelow(sorted.get(axis), range.high()[axis], true);
  }

  private static int countBelow(List<byte[]> places, byte[] bound, boolean countsEqual) {
    // A comparison that never finds equality makes the search give the first or last insertion
    // point.
    return -1
        - Collections.binarySearch(
            places,
            bound,
            (place, wanted) -> {
              int order = Arrays.compareUnsigned(place, wanted);
              return order < 0 || (order == 0 && countsEqual) ? -1 : 1;
            });
  }
}
