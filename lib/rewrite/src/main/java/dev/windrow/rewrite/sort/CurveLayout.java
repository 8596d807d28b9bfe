package dev.windrow.rewrite.sort;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.rewrite.column.Bytes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Lays a sample out as a rewrite along a Hilbert curve would, to predict its files without writing
 * any.
 */
public final class CurveLayout {
  private CurveLayout() {}

  /**
   * The rows of each file, in the order of the curve.
   *
   * @param columns for each column, numbers from 0 up that order the rows as their values do
   */
  public static List<int[]> files(List<int[]> columns, int count) {
    List<int[]> axes = columns.stream().map(CurveLayout::quantileRanks).toList();
    List<int[]> cells =
        IntStream.range(0, axes.get(0).length)
            .mapToObj(row -> axes.stream().mapToInt(axis -> axis[row]).toArray())
            .toList();
    Tiles tiles = Tiles.of(cells, count);
    List<byte[]> places =
        cells.stream()
            .map(
                cell -> {
                  Bytes place = new Bytes();
                  SpaceFillingCurve.HILBERT.appendPlace(cell.clone(), QuantileRanks.BITS, place);
                  return place.toArray();
                })
            .toList();
    return IntStream.range(0, cells.size())
        .boxed()
        .sorted(Comparator.comparing(places::get, Arrays::compareUnsigned))
        .collect(
            groupingBy(row -> tiles.numberOf(cells.get(row)), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(rows -> rows.stream().mapToInt(row -> row).toArray())
        .toList();
  }

  /** As in {@link QuantileRanks}, a frequent value gets the middle of its ranks. */
  private static int[] quantileRanks(int[] values) {
    int[] below = new int[IntStream.of(values).max().orElse(0) + 2];
    IntStream.of(values).forEach(value -> below[value + 1]++);
    Arrays.parallelPrefix(below, Integer::sum);
    return IntStream.of(values)
        .map(
            value ->
                (int)
                    ((((long) below[value] + below[value + 1]) << QuantileRanks.BITS)
                        / (2L * values.length + 1)))
        .toArray();
  }
}
