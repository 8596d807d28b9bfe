package dev.windrow.client.filter;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.BitSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** A condition on the value of one column outside lists and maps, which no null meets. */
interface ValueFilter extends Filter {
  LeafColumn column();

  /** Tests the value at a cursor. */
  boolean accepts(BatchCursor value, OrderedValues order);

  /** Is false only if the test accepts no value within a range that has some. */
  boolean mayAccept(ColumnRange range);

  @Override
  default BitSet matches(RowBatch rows) {
    BitSet matches = new BitSet();
    OrderedValues order = new OrderedValues(column());
    BatchCursor cursor = new BatchCursor(rows.column(column().index()));
    for (int row = 0, count = rows.rows(); row < count; row++, cursor.advance()) {
      if (cursor.hasValue() && accepts(cursor, order)) {
        matches.set(row);
      }
    }
    return matches;
  }

  @Override
  default boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
    ColumnRange range = ranges.apply(column());
    return range.hasValues() && mayAccept(range);
  }

  @Override
  default Stream<LeafColumn> inputs() {
    return Stream.of(column());
  }

  @Override
  default Stream<LeafColumn> columns() {
    return inputs();
  }
}
