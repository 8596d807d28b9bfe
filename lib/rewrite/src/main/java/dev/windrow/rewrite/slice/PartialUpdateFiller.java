package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.WindrowException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over the packed winning log rows, and completes them from the base file. It reads only
 * the columns that some row takes from there.
 */
final class PartialUpdateFiller implements Iterator<byte[]> {
  private final Iterator<PairSorter.Pair> winners;
  private final SliceColumns columns;
  private final PartialRows cells;
  private final Optional<BaseFileReader> base;
  private final String slice;
  private final RewriteThreads workers;
  private final List<LeafColumn> fromBase;
  private final BitSet gaps = new BitSet();
  private long updatesLeft;
  private RowRange loadedRange = new RowRange(0, 0);
  private @Nullable RowBatch loaded;

  PartialUpdateFiller(
      LogMerger merge,
      SliceColumns columns,
      Optional<BaseFileReader> base,
      String slice,
      RewriteThreads workers) {
    this.winners = merge.rows.iterator();
    this.updatesLeft = merge.updated;
    this.columns = columns;
    this.cells = columns.newPartialRows();
    this.base = base;
    this.fromBase = merge.cellsFromBase.stream().mapToObj(columns.kept()::get).toList();
    this.slice = slice;
    this.workers = workers;
  }

  @Override
  public boolean hasNext() {
    return winners.hasNext();
  }

  @Override
  public byte[] next() {
    PairSorter.Pair pair = winners.next();
    updatesLeft--;
    LogRecord winner = LogRecord.decode(pair.value());
    int position = ByteBuffer.wrap(pair.key()).getInt();
    return switch (winner.kind()) {
      case PARTIAL_ROW -> complete(winner, position);
      case LATE_ROW -> cells.gaps().fill(baseRow(position), winner.body(), /* isLate= */ true);
      default ->
          position == LogMerger.NO_POSITION ? winner.body() : withoutGaps(winner.body(), position);
    };
  }

  private byte[] withoutGaps(byte[] row, int position) {
    if (!cells.gaps().findGaps(row, gaps)) {
      return row;
    }
    RowBatch batch = batchWith(position);
    int stored = (int) (position - loadedRange.from());
    return cells
        .gaps()
        .fill(
            row,
            (filled, cell) -> RowPacker.pack(batch, stored, columns.kept().get(cell), filled),
            /* isLate= */ false);
  }

  private byte[] complete(LogRecord winner, int position) {
    if (position == LogMerger.NO_POSITION) {
      return cells.alone(
          winner,
          columns.schema(),
          leaf ->
              new WindrowException(
                  "Cannot merge the logs of %s: they update part of a row that does not exist, and so leave the required column %s without a value."
                      .formatted(slice, leaf.name())));
    }
    return cells
        .over(winner, new LogRecord(LogRecord.Kind.ROW, LogRecord.NOTHING, baseRow(position)))
        .body();
  }

  /** A view of only the rows that replace a base file's row. Those rows come first. */
  Iterator<byte[]> updates() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return updatesLeft > 0;
      }

      @Override
      public byte[] next() {
        return PartialUpdateFiller.this.next();
      }
    };
  }

  private byte[] baseRow(int position) {
    return cells.packer().pack(batchWith(position), (int) (position - loadedRange.from()));
  }

  private RowBatch batchWith(int position) {
    if (loaded == null || position >= loadedRange.to()) {
      BaseFileReader file = base.orElseThrow();
      loadedRange =
          file.ranges(fromBase).stream()
              .filter(range -> position < range.to())
              .findFirst()
              .orElseThrow();
      loaded = file.load(loadedRange, fromBase, workers);
    }
    return loaded;
  }
}
