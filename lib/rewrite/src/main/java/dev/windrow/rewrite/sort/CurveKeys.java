package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.work.RewriteThreads;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sort keys that give a row's tile, and then its position on a curve through the ranks of its
 * values. Ranks cover the whole group, so keys from different runs of a spilled sort compare. Not
 * thread-safe.
 */
public final class CurveKeys implements SortKeys {
  private static final int TILE_BYTES = 2;
  private static final int MOST_TILES = 1 << (8 * TILE_BYTES);

  private final SpaceFillingCurve curve;
  private final QuantileRanks[] ranks;
  private final Tiles tiles;
  private final int tileBytes;
  private final int[] cell;

  /** Reads the columns once, to learn how their values are spread. */
  public CurveKeys(
      SpaceFillingCurve curve,
      List<LeafColumn> columns,
      int files,
      InputRows input,
      RewriteThreads workers,
      ProgressTracker progress) {
    this.curve = curve;
    this.ranks =
        workers
            .map(columns, leaf -> QuantileRanks.sample(input, leaf, progress))
            .toArray(QuantileRanks[]::new);
    this.tiles =
        files == 1 ? new Tiles.Tile(0) : Tiles.of(sampledCells(ranks), Math.min(files, MOST_TILES));
    this.tileBytes = tiles instanceof Tiles.Tile ? 0 : TILE_BYTES;
    this.cell = new int[ranks.length];
  }

  @Override
  public void appendKey(BatchCursor[] row, Bytes key) {
    for (int axis = 0; axis < cell.length; axis++) {
      cell[axis] = ranks[axis].of(row[axis]);
    }
    if (tileBytes > 0) {
      int tile = tiles.numberOf(cell);
      key.add(tile >>> 8);
      key.add(tile);
    }
    curve.appendPlace(cell, QuantileRanks.BITS, key);
  }

  @Override
  public int boundaryBytes() {
    return tileBytes > 0 ? tileBytes : SortKeys.super.boundaryBytes();
  }

  /** Every column has sampled the same rows. */
  private static List<int[]> sampledCells(QuantileRanks[] ranks) {
    List<int[]> axes = Stream.of(ranks).map(QuantileRanks::ofSampledRows).toList();
    return IntStream.range(0, axes.get(0).length)
        .mapToObj(row -> axes.stream().mapToInt(axis -> axis[row]).toArray())
        .toList();
  }
}
