package dev.windrow.rewrite.range;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Picks some rows out of columns that stream past. Threads may feed different columns at once. */
public final class RowPicker {
  private final List<LeafColumn> columns;
  private final long[] positions;
  private final byte[][][] rows;

  /** The positions do not descend, and count from the first batch. */
  public RowPicker(List<LeafColumn> columns, long[] positions) {
    this.columns = columns;
    this.positions = positions;
    this.rows = new byte[positions.length][columns.size()][];
    Stream.of(rows).forEach(row -> Arrays.fill(row, OrderedValues.NULL));
  }

  public boolean wants(LeafColumn leaf) {
    return columns.contains(leaf);
  }

  /** Takes the batches of one wanted column, in order. */
  public Consumer<ColumnBatch> sinkFor(LeafColumn leaf) {
    int place = columns.indexOf(leaf);
    OrderedValues values = new OrderedValues(leaf);
    return new Consumer<>() {
      private long seen;
      private int next;

      @Override
      public void accept(ColumnBatch batch) {
        BatchCursor cursor = new BatchCursor(batch);
        for (; next < positions.length && positions[next] < seen + batch.rows; next++) {
          cursor.moveToRow((int) (positions[next] - seen));
          rows[next][place] = OrderedValues.shortened(values.at(cursor));
        }
        seen += batch.rows;
      }
    };
  }

  /** One row for each position, with the {@link OrderedValues} of each column. */
  public List<byte[][]> rows() {
    return List.of(rows);
  }
}
