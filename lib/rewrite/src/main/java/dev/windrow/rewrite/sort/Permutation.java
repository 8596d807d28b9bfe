package dev.windrow.rewrite.sort;

import java.util.BitSet;

/**
 * A sorted order of rows.
 *
 * @param rows for each position in the output, the input row that goes there
 * @param keyChanges the positions at which a file may end, since the key or its tile changes
 */
@SuppressWarnings("ArrayRecordComponent")
record Permutation(int[] rows, BitSet keyChanges) {

  int size() {
    return rows.length;
  }

  int rowAt(int place) {
    return rows[place];
  }

  long boundaryNear(long wanted, long earliest) {
    int after = keyChanges.nextSetBit((int) wanted);
    int before = keyChanges.previousSetBit((int) wanted);
    return nearer(wanted, earliest, before, after < 0 ? rows.length : after);
  }

  /** The nearer of the key changes around {@code wanted}, unless that is before the earliest. */
  static long nearer(long wanted, long earliest, long before, long after) {
    return before >= earliest && wanted - before <= after - wanted ? before : after;
  }
}
