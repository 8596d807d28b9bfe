package dev.windrow.rewrite.sort;

import java.util.Arrays;

/** Sorts longs that hold some bytes of a key above a row number. The row numbers must ascend. */
final class PackedSort {
  /** Below this many, counting costs more than comparing. */
  private static final int LEAST_FOR_RADIX = 512;

  /** Inputs that are sorted already make this few runs, which the JDK's sort merges. */
  private static final int MOST_RUNS = 16;

  private PackedSort() {}

  static void sort(long[] packed, int from, int to, int rowBits) {
    if (to - from < LEAST_FOR_RADIX) {
      Arrays.sort(packed, from, to);
      return;
    }
    long varying = 0;
    int descents = 0;
    for (int i = from + 1; i < to; i++) {
      varying |= packed[i] ^ packed[from];
      descents += (int) ((packed[i] - packed[i - 1]) >>> 63);
    }
    if (descents < MOST_RUNS) {
      Arrays.sort(packed, from, to);
      return;
    }
    long[] source = Arrays.copyOfRange(packed, from, to);
    long[] target = new long[source.length];
    for (int shift = rowBits; shift < Long.SIZE; shift += Byte.SIZE) {
      if ((varying >>> shift & 0xFF) != 0) {
        distribute(source, target, shift);
        long[] emptied = source;
        source = target;
        target = emptied;
      }
    }
    System.arraycopy(source, 0, packed, from, source.length);
  }

  /** One stable pass of a radix sort. */
  private static void distribute(long[] source, long[] target, int shift) {
    int[] next = new int[257];
    for (long value : source) {
      next[((int) (value >>> shift) & 0xFF) + 1]++;
    }
    for (int digit = 1; digit < next.length; digit++) {
      next[digit] += next[digit - 1];
    }
    for (long value : source) {
      target[next[(int) (value >>> shift) & 0xFF]++] = value;
    }
  }
}
