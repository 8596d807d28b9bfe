package dev.windrow.services.layout;

import dev.windrow.rewrite.BaseFileStatistics;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.range.SortSample;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The keys that a file may hold, both ends included. A linear order has one axis, on which the sort
 * columns follow one another. A curve has an axis for each column, and the range is a box.
 */
@SuppressWarnings("ArrayRecordComponent")
public record KeyRange(byte[][] low, byte[][] high) {
  /** A file's range, by its sample if that bounds it, and otherwise by its statistics. */
  static KeyRange of(BaseFileStatistics file, boolean isLinear) {
    Optional<SortSample> ends = file.sortSample().filter(sample -> isLinear && sample.isLinear());
    List<ColumnRange> columns = file.ranges();
    return new KeyRange(
        keyOf(
            ends.map(SortSample::first)
                .orElseGet(() -> columns.stream().map(ColumnRange::first).toArray(byte[][]::new)),
            isLinear),
        keyOf(
            ends.map(SortSample::last)
                .orElseGet(() -> columns.stream().map(ColumnRange::max).toArray(byte[][]::new)),
            isLinear));
  }

  /** The place on each axis of a row's values, or of a bound for each column. */
  static byte[][] keyOf(byte[][] values, boolean isLinear) {
    if (!isLinear) {
      return Stream.of(values).map(OrderedValues::shortened).toArray(byte[][]::new);
    }
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    for (byte[] value : values) {
      key.writeBytes(value);
      if (Arrays.equals(value, OrderedValues.BELOW_ALL)) {
        break; // This is the start of every value, so more bytes could pass some.
      }
    }
    return new byte[][] {OrderedValues.shortened(key.toByteArray())};
  }

  public int axes() {
    return low.length;
  }

  /** The smallest range that encloses both. */
  public KeyRange plus(KeyRange other) {
    return new KeyRange(
        IntStream.range(0, axes())
            .mapToObj(axis -> OrderedValues.least(low[axis], other.low[axis]))
            .toArray(byte[][]::new),
        IntStream.range(0, axes())
            .mapToObj(axis -> OrderedValues.greatest(high[axis], other.high[axis]))
            .toArray(byte[][]::new));
  }

  public boolean overlaps(KeyRange other) {
    return IntStream.range(0, axes())
        .noneMatch(axis -> endsBefore(other, axis) || other.endsBefore(this, axis));
  }

  public boolean endsBefore(KeyRange other, int axis) {
    return Arrays.compareUnsigned(high[axis], other.low[axis]) < 0;
  }

  public static Comparator<KeyRange> byStart(int axis) {
    return (one, other) -> Arrays.compareUnsigned(one.low[axis], other.low[axis]);
  }

  /** No key lies in more of these ranges than this. With one axis, some key lies in as many. */
  public static int mostOverlapping(List<KeyRange> ranges) {
    return ranges.isEmpty()
        ? 0
        : IntStream.range(0, ranges.get(0).axes())
            .map(axis -> mostOverlapping(ranges, axis))
            .min()
            .orElseThrow();
  }

  private static int mostOverlapping(List<KeyRange> ranges, int axis) {
    PriorityQueue<KeyRange> open =
        new PriorityQueue<>(
            (one, other) -> Arrays.compareUnsigned(one.high[axis], other.high[axis]));
    int most = 0;
    for (KeyRange next : ranges.stream().sorted(byStart(axis)).toList()) {
      while (!open.isEmpty() && open.element().endsBefore(next, axis)) {
        open.remove();
      }
      open.add(next);
      most = Math.max(most, open.size());
    }
    return most;
  }
}
