package dev.windrow.rewrite.sort;

import java.util.Arrays;

/**
 * A permutation in two steps that both stay in the processor's cache. The first deals the rows out
 * to blocks of the output, in their stored order. The second picks each place's row from its block.
 * Picking straight from a large column would miss the cache for most rows.
 *
 * @param slotOfRow where the first step puts each row
 * @param slotOfPlace where the second finds each place's row
 */
@SuppressWarnings("ArrayRecordComponent")
record BlockedOrder(int[] slotOfRow, int[] slotOfPlace) {
  /** A block's values take 256 KiB. */
  private static final int BLOCK_BITS = 15;

  static BlockedOrder of(int[] rowOfPlace) {
    int[] slotOfRow = new int[rowOfPlace.length];
    for (int place = 0; place < rowOfPlace.length; place++) {
      slotOfRow[rowOfPlace[place]] = place;
    }
    int[] next = new int[(rowOfPlace.length >>> BLOCK_BITS) + 1];
    Arrays.setAll(next, block -> block << BLOCK_BITS);
    int[] slotOfPlace = new int[rowOfPlace.length];
    for (int row = 0; row < slotOfRow.length; row++) {
      int place = slotOfRow[row];
      int slot = next[place >>> BLOCK_BITS]++;
      slotOfRow[row] = slot;
      slotOfPlace[place] = slot;
    }
    return new BlockedOrder(slotOfRow, slotOfPlace);
  }

  void deal(long[] byRow, long[] bySlot) {
    int[] slots = slotOfRow;
    for (int row = 0; row < slots.length; row++) {
      bySlot[slots[row]] = byRow[row];
    }
  }

  void deal(byte[] byRow, byte[] bySlot) {
    int[] slots = slotOfRow;
    for (int row = 0; row < slots.length; row++) {
      bySlot[slots[row]] = byRow[row];
    }
  }
}
