package dev.windrow.rewrite.column;

import java.util.BitSet;
import java.util.function.Predicate;

/** The rows from {@code from} up to, but not including, {@code to}. */
public record RowRange(long from, long to) {
  public long count() {
    return to - from;
  }

  public boolean isEmpty() {
    return to <= from;
  }

  public RowRange intersect(RowRange other) {
    return new RowRange(Math.max(from, other.from), Math.min(to, other.to));
  }

  public boolean holdsAnyOf(BitSet rows) {
    int next = rows.nextSetBit(Math.toIntExact(from));
    return next >= 0 && next < to;
  }

  public RowRange shift(long by) {
    return new RowRange(from + by, to + by);
  }

  /**
   * Returns the longest prefix of this range that fits, but at least one row.
   *
   * @param fits if it holds for a range, it must hold for every prefix of that range
   */
  public RowRange longestPrefix(Predicate<RowRange> fits) {
    if (fits.test(this)) {
      return this;
    }
    long low = from + 1;
    long high = to;
    while (high - low > 1) {
      long middle = low + (high - low) / 2;
      if (fits.test(new RowRange(from, middle))) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return new RowRange(from, low);
  }
}
