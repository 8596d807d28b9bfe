package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.Span;
import dev.windrow.rewrite.schema.Leaf;
import java.math.BigInteger;
import java.util.List;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;

/**
 * Keys for Spark's ascending order: nulls first, strings by their bytes, NaN last, and both zeros
 * equal.
 */
public final class LinearKeys implements SortKeys {
  private final List<Leaf> columns;

  /** For each column, the bytes that any of its decimals fits in, or 0. */
  private final int[] decimalWidths;

  public LinearKeys(List<Leaf> columns) {
    this.columns = List.copyOf(columns);
    this.decimalWidths = columns.stream().mapToInt(LinearKeys::decimalWidth).toArray();
  }

  @Override
  public List<Leaf> columns() {
    return columns;
  }

  @Override
  public void appendKey(BatchCursor[] row, Bytes key) {
    for (int i = 0; i < row.length; i++) {
      key.add(row[i].hasValue() ? 1 : 0);
      if (row[i].hasValue()) {
        appendValue(i, row[i].value(), row[i].heap(), key);
      }
    }
  }

  private void appendValue(int column, long value, byte[] heap, Bytes key) {
    switch (columns.get(column).physical()) {
      case BOOLEAN -> key.add((int) value);
      case INT32 -> key.addInt(Integer.reverseBytes((int) value ^ Integer.MIN_VALUE));
      case INT64 -> appendLong(value, key);
      case FLOAT -> appendLong(ordered(Float.intBitsToFloat((int) value)), key);
      case DOUBLE -> appendLong(ordered(Double.longBitsToDouble(value)), key);
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
        if (decimalWidths[column] > 0) {
          appendDecimal(heap, value, decimalWidths[column], key);
        } else {
          appendString(heap, value, key);
        }
      }
    }
  }

  /** Adding zero turns -0.0 into 0.0, and the bits of every NaN become those above infinity. */
  private static long ordered(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  private static void appendLong(long value, Bytes key) {
    Bytes.putLong(key.reserve(Long.BYTES), key.size, Long.reverseBytes(value ^ Long.MIN_VALUE));
    key.size += Long.BYTES;
  }

  private static void appendDecimal(byte[] heap, long span, int width, Bytes key) {
    int start = Span.offset(span);
    int sign = Span.length(span) == 0 ? 0 : heap[start] >> 7;
    int first = key.size;
    for (int at = Span.end(span) - width; at < Span.end(span); at++) {
      key.add(at < start ? sign : heap[at]);
    }
    key.array[first] ^= Byte.MIN_VALUE;
  }

  /** A zero ends the string, so the bytes 0 and 1 inside it become the pairs 1 1 and 1 2. */
  private static void appendString(byte[] heap, long span, Bytes key) {
    for (int at = Span.offset(span); at < Span.end(span); at++) {
      byte unit = heap[at];
      if (unit == 0 || unit == 1) {
        key.add(1);
        key.add(unit + 1);
      } else {
        key.add(unit);
      }
    }
    key.add(0);
  }

  private static int decimalWidth(Leaf leaf) {
    DecimalLogicalTypeAnnotation decimal = leaf.decimal();
    return decimal == null ? 0 : BigInteger.TEN.pow(decimal.getPrecision()).bitLength() / 8 + 1;
  }
}
