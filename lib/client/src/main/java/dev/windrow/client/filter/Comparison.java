package dev.windrow.client.filter;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Arrays;

/** Compares a column with a bound, which is one of its {@link OrderedValues}. */
@SuppressWarnings("ArrayRecordComponent")
record Comparison(LeafColumn column, Operator operator, byte[] bound) implements ValueFilter {
  @Override
  public boolean accepts(BatchCursor value, OrderedValues order) {
    return operator.holds(order.compare(value, bound));
  }

  @Override
  public boolean mayAccept(ColumnRange range) {
    int min = Arrays.compareUnsigned(range.min(), bound);
    int max = Arrays.compareUnsigned(range.max(), bound);
    return operator.holds(min) || operator.holds(max) || (min < 0 && max > 0);
  }
}
