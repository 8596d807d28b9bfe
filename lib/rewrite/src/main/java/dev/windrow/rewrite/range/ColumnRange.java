package dev.windrow.rewrite.range;

import java.util.Arrays;

/**
 * What one column may hold in some rows. Bounds are {@link OrderedValues}.
 *
 * @param min above {@code max} if no row has a value
 */
@SuppressWarnings("ArrayRecordComponent")
public record ColumnRange(byte[] min, byte[] max, boolean hasNulls) {
  public static final ColumnRange UNKNOWN =
      new ColumnRange(OrderedValues.BELOW_ALL, OrderedValues.ABOVE_ALL, true);
  public static final ColumnRange EMPTY =
      new ColumnRange(OrderedValues.ABOVE_ALL, OrderedValues.NULL, false);

  /** The range of one row, whose value may be the null. */
  public static ColumnRange of(byte[] value) {
    return Arrays.equals(value, OrderedValues.NULL)
        ? EMPTY.withNulls(true)
        : new ColumnRange(value, value, false);
  }

  public ColumnRange withNulls(boolean present) {
    return new ColumnRange(min, max, present);
  }

  public ColumnRange plus(ColumnRange other) {
    return new ColumnRange(
        OrderedValues.least(min, other.min),
        OrderedValues.greatest(max, other.max),
        hasNulls || other.hasNulls);
  }

  public boolean hasValues() {
    return Arrays.compareUnsigned(min, max) <= 0;
  }

  /** The lower end in a sort, where nulls come first. */
  public byte[] first() {
    return hasNulls ? OrderedValues.NULL : min;
  }
}
