package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.ProgressTracker;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Rows sorted in memory. A column is loaded when first read, and freed after its last row. */
final class PermutedRows implements RowSource {
  private final InputRows input;
  private final Permutation order;
  private final BlockedOrder blocked;
  private final Queue<long[]> scratch = new ConcurrentLinkedQueue<>();
  private final ProgressTracker progress;
  private final Map<Integer, Supplier<LoadedColumn>> loaded;

  /** Columns that were read in one go, whose memory the next can have. */
  private final Queue<LoadedColumn> spare = new ConcurrentLinkedQueue<>();

  /** {@code loading} has the columns that the workers are already loading, by their index. */
  PermutedRows(
      InputRows input,
      Permutation order,
      Map<Integer, Supplier<LoadedColumn>> loading,
      ProgressTracker progress) {
    this.input = input;
    this.order = order;
    this.blocked = BlockedOrder.of(order.rows());
    this.loaded = new ConcurrentHashMap<>(loading);
    this.progress = progress;
  }

  @Override
  public long rows() {
    return order.size();
  }

  @Override
  public void read(int column, RowRange range, Consumer<ColumnBatch> sink) {
    Supplier<LoadedColumn> known = loaded.remove(column);
    LoadedColumn values = known != null ? known.get() : load(input.schema().leaf(column));
    if (range.from() == 0) {
      scratch.add(values.deal(blocked, Objects.requireNonNullElse(scratch.poll(), new long[0])));
    }
    values.gather(order, range, sink);
    if (range.to() < rows()) {
      loaded.put(column, () -> values);
    } else if (range.from() == 0) {
      spare.add(values);
    }
  }

  private LoadedColumn load(LeafColumn leaf) {
    RowRange all = new RowRange(0, rows());
    LoadedColumn done = spare.poll();
    return done == null
        ? LoadedColumn.of(input, leaf, all, progress)
        : done.replaceBy(input, leaf, all, progress);
  }

  @Override
  public double storedBytes(RowRange range) {
    return input.storedBytes(new RowRange(0, rows())) * (double) range.count() / (double) rows();
  }

  @Override
  public long boundaryNear(long wanted, long earliest) {
    return order.boundaryNear(wanted, earliest);
  }
}
