package dev.windrow.client.filter;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.LeafColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;

/** Compares two columns of one row. They are both numbers, or else of one type. */
record ColumnComparison(LeafColumn left, Operator operator, LeafColumn right) implements Filter {
  ColumnComparison {
    if (ValueKind.of(left) != ValueKind.of(right)
        && !(ValueKind.of(left).isNumber() && ValueKind.of(right).isNumber())) {
      throw new UnsupportedFilterException(
          "the columns %s and %s have different types".formatted(left.name(), right.name()));
    }
  }

  @Override
  public BitSet matches(RowBatch rows) {
    BitSet matches = new BitSet();
    BatchCursor one = new BatchCursor(rows.column(left.index()));
    BatchCursor other = new BatchCursor(rows.column(right.index()));
    ToIntBiFunction<BatchCursor, BatchCursor> order = order();
    for (int row = 0; row < rows.rows(); row++, one.advance(), other.advance()) {
      if (one.hasValue() && other.hasValue() && operator.holds(order.applyAsInt(one, other))) {
        matches.set(row);
      }
    }
    return matches;
  }

  @Override
  public Stream<LeafColumn> inputs() {
    return Stream.of(left, right);
  }

  private ToIntBiFunction<BatchCursor, BatchCursor> order() {
    List<ValueKind> kinds = List.of(ValueKind.of(left), ValueKind.of(right));
    if (left.holdsStrings()) {
      return (one, other) ->
          HeapSpan.compareUnsigned(one.heap(), one.value(), other.heap(), other.value());
    } else if (kinds.contains(ValueKind.FLOAT) && kinds.contains(ValueKind.WHOLE)) {
      // Spark rounds the whole number to a float. Adding zero makes both zeros one.
      return (one, other) ->
          Float.compare(
              numberAt(one, left).floatValue() + 0f, numberAt(other, right).floatValue() + 0f);
    } else if (kinds.contains(ValueKind.FLOAT) || kinds.contains(ValueKind.DOUBLE)) {
      return (one, other) ->
          Double.compare(
              numberAt(one, left).doubleValue() + 0.0, numberAt(other, right).doubleValue() + 0.0);
    }
    return (one, other) -> exactAt(one, left).compareTo(exactAt(other, right));
  }

  private static Number numberAt(BatchCursor cursor, LeafColumn column) {
    return switch (column.physical()) {
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) cursor.value()));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(cursor.value()));
      default -> exactAt(cursor, column);
    };
  }

  private static BigDecimal exactAt(BatchCursor cursor, LeafColumn column) {
    return new BigDecimal(
        column.shape().binary()
            ? new BigInteger(HeapSpan.copy(cursor.heap(), cursor.value()))
            : BigInteger.valueOf(cursor.value()),
        ValueKind.scaleOf(column));
  }
}
