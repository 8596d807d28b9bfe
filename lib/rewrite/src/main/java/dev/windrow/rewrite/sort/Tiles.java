package dev.windrow.rewrite.sort;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Divides the space of some columns' ranks into disjoint boxes with equally many rows, one for each
 * file. Equal stretches of a curve would not do: their bounding boxes overlap, and readers skip by
 * those.
 */
sealed interface Tiles {
  /** A cut that enlarges tiles by no more than this factor counts as even. */
  double EVEN = 1.02;

  /** The number of the tile that holds a cell. */
  int numberOf(int[] cell);

  record Tile(int number) implements Tiles {
    @Override
    public int numberOf(int[] cell) {
      return number;
    }
  }

  record Halves(int axis, int firstUpperRank, Tiles lower, Tiles upper) implements Tiles {
    @Override
    public int numberOf(int[] cell) {
      return (cell[axis] < firstUpperRank ? lower : upper).numberOf(cell);
    }
  }

  /**
   * A way to divide a box between two ranks.
   *
   * @param excess the larger side's rows for each tile, over the mean
   */
  record Cut(int axis, int firstUpperRank, int lowerTiles, double excess, int extent) {}

  /** Makes so many tiles, or fewer if the sampled rows have too few distinct cells. */
  static Tiles of(List<int[]> sample, int count) {
    return of(sample, 0, count);
  }

  private static Tiles of(List<int[]> sample, int firstNumber, int count) {
    // The longest side is cut across its middle, as far as ties allow.
    Comparator<Cut> bestFirst =
        Comparator.<Cut>comparingDouble(cut -> Math.max(EVEN, cut.excess()))
            .thenComparingInt(cut -> -cut.extent())
            .thenComparingInt(cut -> Math.abs(2 * cut.lowerTiles() - count))
            .thenComparingDouble(Cut::excess);
    Optional<Cut> best =
        count == 1
            ? Optional.empty()
            : IntStream.range(0, sample.get(0).length)
                .boxed()
                .flatMap(axis -> cuts(sample, axis, count))
                .min(bestFirst);
    if (best.isEmpty()) {
      return new Tile(firstNumber);
    }
    Cut cut = best.get();
    Predicate<int[]> isLower = cell -> cell[cut.axis()] < cut.firstUpperRank();
    return new Halves(
        cut.axis(),
        cut.firstUpperRank(),
        of(sample.stream().filter(isLower).toList(), firstNumber, cut.lowerTiles()),
        of(
            sample.stream().filter(isLower.negate()).toList(),
            firstNumber + cut.lowerTiles(),
            count - cut.lowerTiles()));
  }

  private static Stream<Cut> cuts(List<int[]> sample, int axis, int count) {
    int[] ranks = sample.stream().mapToInt(cell -> cell[axis]).sorted().toArray();
    double each = (double) ranks.length / count;
    return IntStream.range(1, ranks.length)
        .filter(below -> ranks[below] != ranks[below - 1])
        .mapToObj(
            below -> {
              int lower = (int) Math.max(1, Math.min(count - 1, Math.round(below / each)));
              double largest =
                  Math.max(
                      (double) below / lower, (double) (ranks.length - below) / (count - lower));
              return new Cut(
                  axis, ranks[below], lower, largest / each, ranks[ranks.length - 1] - ranks[0]);
            });
  }
}
