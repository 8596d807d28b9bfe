package dev.windrow.services.layout;

import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.sort.CurveLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A sample of one partition's rows, which can be clustered by any key as the engine would. Values
 * are replaced by their ranks, and each rank stands for all values up to the next.
 */
final class SimulatedLayout {
  private final int rows;

  /** For each column, its distinct values in ascending order, and each row's place among them. */
  private final List<List<byte[]>> distinct = new ArrayList<>();

  private final int[][] ranks;
  private final List<ColumnRange> whole;

  /** A file or a row group: its share of the partition, and the range of each column. */
  record Block(double share, List<ColumnRange> ranges) {}

  /** The ranges are those of the whole partition. */
  SimulatedLayout(List<byte[][]> sample, List<ColumnRange> whole) {
    this.rows = sample.size();
    this.whole = whole;
    this.ranks = new int[whole.size()][];
    for (int column = 0; column < whole.size(); column++) {
      int place = column;
      Set<byte[]> values = new TreeSet<>(Arrays::compareUnsigned);
      sample.forEach(row -> values.add(row[place]));
      List<byte[]> sorted = List.copyOf(values);
      distinct.add(sorted);
      ranks[column] =
          sample.stream()
              .mapToInt(
                  row -> Collections.binarySearch(sorted, row[place], Arrays::compareUnsigned))
              .toArray();
    }
  }

  /**
   * The rows of each file, in the order of the key. The key's columns are given by their places.
   */
  List<int[]> files(List<Integer> key, Layout layout, int count) {
    if (layout != Layout.LINEAR) {
      return CurveLayout.files(key.stream().map(column -> ranks[column]).toList(), count);
    }
    Comparator<Integer> order =
        key.stream()
            .map(column -> Comparator.<Integer>comparingInt(row -> ranks[column][row]))
            .reduce(Comparator::thenComparing)
            .orElseThrow();
    int[] sorted = IntStream.range(0, rows).boxed().sorted(order).mapToInt(row -> row).toArray();
    List<int[]> files = new ArrayList<>();
    for (int from = 0, to; from < rows; from = to) {
      to = from + Math.max(1, (rows - from) / Math.max(1, count - files.size()));
      // A file ends only between two keys.
      while (to < rows && order.compare(sorted[to - 1], sorted[to]) == 0) {
        to++;
      }
      files.add(Arrays.copyOfRange(sorted, from, to));
    }
    return files;
  }

  boolean varies(int column) {
    return distinct.get(column).size() > 1;
  }

  /** Cuts a file into parts of at most this share of the partition. */
  List<Block> blocks(int[] file, double largestShare) {
    int parts =
        (int) Math.max(1, Math.min(file.length, Math.ceil(file.length / (largestShare * rows))));
    return IntStream.range(0, parts)
        .mapToObj(
            part ->
                Arrays.copyOfRange(
                    file,
                    (int) ((long) part * file.length / parts),
                    (int) ((part + 1L) * file.length / parts)))
        .map(
            part ->
                new Block(
                    (double) part.length / rows,
                    IntStream.range(0, whole.size())
                        .mapToObj(column -> rangeOf(column, part))
                        .toList()))
        .toList();
  }

  private ColumnRange rangeOf(int column, int[] block) {
    List<byte[]> values = distinct.get(column);
    int firstValue = Arrays.equals(values.get(0), OrderedValues.NULL) ? 1 : 0;
    IntSummaryStatistics held =
        IntStream.of(block)
            .map(row -> ranks[column][row])
            .filter(rank -> rank >= firstValue)
            .summaryStatistics();
    boolean hasNulls = held.getCount() < block.length;
    if (held.getCount() == 0) {
      return ColumnRange.EMPTY.withNulls(hasNulls);
    }
    return new ColumnRange(
        held.getMin() == firstValue ? whole.get(column).min() : values.get(held.getMin()),
        held.getMax() == values.size() - 1
            ? whole.get(column).max()
            : OrderedValues.greatest(
                values.get(held.getMax()), justBelow(values.get(held.getMax() + 1))),
        hasNulls);
  }

  private static byte[] justBelow(byte[] value) {
    byte[] below = Arrays.copyOf(value, value.length + 1);
    int at = value.length;
    while (below[at]-- == 0) {
      at--;
    }
    return below;
  }
}
