package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.codec.RleBitPacking;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.work.ProgressTracker;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;

/**
 * A stable sort of byte strings. A few bytes of each key and its row number are packed into one
 * long, the longs are sorted, and rows that tie are sorted again by their next bytes.
 */
final class KeySorter {
  private static final int PREFETCHED_ROWS = 2048;

  private final ColumnBatch keys;
  private final int boundaryBytes;
  private final int rowBits;
  private final int stepBytes;
  private final long[] packed;
  private final BitSet keyChanges;

  /**
   * Ties are refined from the last position to the first. The keys from here on have been touched.
   */
  private int prefetchedFrom;

  /** Keeps the compiler from dropping the reads of {@link #prefetchBefore}. */
  @SuppressWarnings("UnusedVariable")
  private int prefetched;

  /** A range of positions whose keys agree in their first bytes. */
  private record Tie(int from, int to, int agreedBytes) {}

  private KeySorter(ColumnBatch keys, int boundaryBytes) {
    this.boundaryBytes = boundaryBytes;
    this.keys = keys;
    this.rowBits = Math.max(1, RleBitPacking.bitWidth(keys.rows));
    this.stepBytes = (Long.SIZE - 1 - rowBits) / 8;
    this.packed = new long[keys.rows];
    this.keyChanges = new BitSet(keys.rows);
    this.prefetchedFrom = keys.rows - 1;
    Arrays.setAll(packed, row -> row);
  }

  static Permutation sort(ColumnBatch keys, int boundaryBytes, ProgressTracker progress) {
    return new KeySorter(keys, boundaryBytes).run(progress);
  }

  private Permutation run(ProgressTracker progress) {
    Deque<Tie> ties = new ArrayDeque<>();
    ties.push(new Tie(0, packed.length, sharedBytes()));
    long sinceReport = 0;
    while (!ties.isEmpty()) {
      Tie tie = ties.pop();
      if (tie.to() <= prefetchedFrom) {
        prefetchBefore(tie.to());
      }
      refine(tie, ties);
      sinceReport += tie.to() - tie.from();
      if (sinceReport >= ColumnBatch.FULL_ENTRIES) {
        progress.stillWorking();
        sinceReport = 0;
      }
    }
    int[] rows = new int[packed.length];
    Arrays.setAll(rows, this::rowAt);
    return new Permutation(rows, keyChanges);
  }

  /** The length of the prefix that all keys share. */
  private int sharedBytes() {
    byte[] heap = keys.heap.array;
    int first = HeapSpan.offset(keys.values[0]);
    int shared = HeapSpan.length(keys.values[0]);
    for (int row = 1; row < keys.rows && shared > 0; row++) {
      long key = keys.values[row];
      int differs =
          Arrays.mismatch(
              heap,
              first,
              first + shared,
              heap,
              HeapSpan.offset(key),
              HeapSpan.offset(key) + Math.min(shared, HeapSpan.length(key)));
      shared = differs < 0 ? shared : differs;
    }
    return shared;
  }

  /** Most ties are a few rows, whose cache misses would otherwise be waited for one by one. */
  private void prefetchBefore(int end) {
    byte[] heap = keys.heap.array;
    long[] spans = keys.values;
    prefetchedFrom = Math.max(0, end - PREFETCHED_ROWS);
    int sum = 0;
    for (int place = prefetchedFrom; place < end; place++) {
      sum += heap[HeapSpan.end(spans[rowAt(place)]) - 1];
    }
    prefetched = sum;
  }

  private void refine(Tie tie, Deque<Tie> ties) {
    byte[] heap = keys.heap.array;
    int skipped = tie.agreedBytes();
    for (int place = tie.from(); place < tie.to(); place++) {
      int row = rowAt(place);
      long key = keys.values[row];
      long next =
          Bytes.prefix(heap, HeapSpan.offset(key) + skipped, HeapSpan.length(key) - skipped);
      packed[place] = next >>> (Long.SIZE - 8 * stepBytes) << rowBits | row;
    }
    PackedSort.sort(packed, tie.from(), tie.to(), rowBits);
    int agreed = skipped + stepBytes;
    for (int from = tie.from(), to; from < tie.to(); from = to) {
      to = from + 1;
      while (to < tie.to() && packed[to] >>> rowBits == packed[from] >>> rowBits) {
        to++;
      }
      if (boundaryBytes == Integer.MAX_VALUE || startsTile(from)) {
        keyChanges.set(from);
      }
      // No key is a prefix of another, so if one of these has ended, all are equal.
      if (to - from > 1 && HeapSpan.length(keys.values[rowAt(from)]) > agreed) {
        ties.push(new Tie(from, to, agreed));
      }
    }
  }

  private boolean startsTile(int place) {
    return place == 0
        || HeapSpan.compareUnsigned(
                keys.heap.array, tileAt(place - 1), keys.heap.array, tileAt(place))
            != 0;
  }

  private long tileAt(int place) {
    return HeapSpan.of(HeapSpan.offset(keys.values[rowAt(place)]), boundaryBytes);
  }

  private int rowAt(int place) {
    return (int) (packed[place] & ((1L << rowBits) - 1));
  }
}
