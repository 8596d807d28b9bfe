package dev.windrow.rewrite.range;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ConstantColumn;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.LinearKeys;
import java.util.Arrays;
import java.util.List;

/**
 * Turns a column's values into bytes that compare, unsigned, as a sort orders them. Not
 * thread-safe.
 */
@SuppressWarnings(
    "MutablePublicArray") // Like all values of this form, the constants are never changed.
public final class OrderedValues {
  public static final byte[] NULL = {0};

  /** A bound that lies between the null and every value. */
  public static final byte[] BELOW_ALL = {1};

  public static final byte[] ABOVE_ALL = {2};

  /** Samples keep this much of a value. Values that agree this far count as one. */
  public static final int SAMPLED_BYTES = 256;

  private final LeafColumn leaf;
  private final LinearKeys keys;
  private final boolean holdsStrings;
  private final BatchCursor[] row = new BatchCursor[1];
  private final Bytes key = new Bytes();

  /** The column must lie outside lists and maps. */
  public OrderedValues(LeafColumn leaf) {
    this.leaf = leaf;
    this.holdsStrings = leaf.holdsStrings();
    this.keys = new LinearKeys(List.of(leaf));
  }

  /** The value or the null at a cursor. */
  public byte[] at(BatchCursor cursor) {
    encode(cursor);
    return key.toArray();
  }

  /** Compares the value at a cursor with a bound, and makes no copy of it. */
  public int compare(BatchCursor cursor, byte[] bound) {
    if (holdsStrings && bound.length > 2 && HeapSpan.length(cursor.value()) > 0) {
      // Most strings differ in their first byte, which stands for itself unless it is 0 or 1.
      int first = cursor.heap()[HeapSpan.offset(cursor.value())] & 0xFF;
      if (first > 1 && first != (bound[1] & 0xFF)) {
        return first - (bound[1] & 0xFF);
      }
    }
    encode(cursor);
    return Arrays.compareUnsigned(key.array, 0, key.size, bound, 0, bound.length);
  }

  private void encode(BatchCursor cursor) {
    key.size = 0;
    row[0] = cursor;
    keys.appendKey(row, key);
  }

  /** A number as a {@link ColumnBatch} holds it. */
  public byte[] of(long number) {
    return at(new BatchCursor(ConstantColumn.of(leaf.shape(), number).toBatch(1)));
  }

  /** A string, or the unscaled bytes of a decimal. */
  public byte[] of(byte[] string) {
    return at(new BatchCursor(ConstantColumn.of(leaf.shape(), string).toBatch(1)));
  }

  public static byte[] shortened(byte[] value) {
    return value.length <= SAMPLED_BYTES ? value : Arrays.copyOf(value, SAMPLED_BYTES);
  }

  public static byte[] least(byte[] one, byte[] other) {
    return Arrays.compareUnsigned(one, other) <= 0 ? one : other;
  }

  public static byte[] greatest(byte[] one, byte[] other) {
    return Arrays.compareUnsigned(one, other) >= 0 ? one : other;
  }
}
