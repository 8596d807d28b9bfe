package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.RowRange;
import java.util.BitSet;

/** Places the border between two files where the sort key changes. */
final class Cuts {
  private Cuts() {}

  /** Bit {@code i} of {@code keyChanges} stands for the row {@code allowed.from() + i}. */
  static long nearest(long wanted, RowRange allowed, BitSet keyChanges) {
    int origin = (int) (wanted - allowed.from());
    int before = keyChanges.previousSetBit(origin);
    int after = keyChanges.nextSetBit(origin);
    if (before < 0 && after < 0) {
      return wanted;
    }
    boolean takeBefore = after < 0 || (before >= 0 && origin - before <= after - origin);
    return allowed.from() + (takeBefore ? before : after);
  }
}
