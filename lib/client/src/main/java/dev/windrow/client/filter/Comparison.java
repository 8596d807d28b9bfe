package dev.windrow.client.filter;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Arrays;

/**
 * Whether a column lies below or above a bound, which is one of its {@link OrderedValues}. Equality
 * is a {@link Membership}.
 */
@SuppressWarnings("ArrayRecordComponent")
record Comparison(LeafColumn column, Operator operator, byte[] bound) implements ValueFilter {
  @Override
  public boolean accepts(BatchCursor value, OrderedValues order) {
    return operator.holds(order.compare(value, bound));
  }

  @Override
  public boolean mayAccept(ColumnRange range) {
    return operator.holds(Arrays.compareUnsigned(range.min(), bound))
        || operator.holds(Arrays.compareUnsigned(range.max(), bound));
  }
}
