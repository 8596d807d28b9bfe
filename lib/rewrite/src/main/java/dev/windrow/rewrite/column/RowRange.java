package dev.windrow.rewrite.column;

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

  public RowRange shift(long by) {
    return new RowRange(from + by, to + by);
  }

  /**
   * The longest start of this range that fits, but at least one row.
   *
   * @param fits must hold for every start of a range for which it holds
   */
  public RowRange longestStart(Predicate<RowRange> fits) {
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
