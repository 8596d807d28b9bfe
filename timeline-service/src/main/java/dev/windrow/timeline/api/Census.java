package dev.windrow.timeline.api;

import java.util.List;
import java.util.stream.LongStream;

/**
 * How a table's live files are sized.
 *
 * @param histogram file slices by size: below 64 KiB, then a bar for each doubling, and last 2 GiB
 *     or more
 */
record Census(long slices, long logFiles, long bytes, List<Long> histogram) {
  private static final int FIRST_BORDER_BITS = 16;
  private static final int BARS = 17;

  static Census of(List<FileList.Slice> slices) {
    long[] bars = new long[BARS];
    slices.forEach(slice -> bars[barOf(slice.bytes())]++);
    return new Census(
        slices.size(),
        slices.stream().mapToLong(FileList.Slice::logFiles).sum(),
        slices.stream().mapToLong(FileList.Slice::bytes).sum(),
        LongStream.of(bars).boxed().toList());
  }

  static int barOf(long bytes) {
    return Math.min(
        BARS - 1, Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, bytes) >> FIRST_BORDER_BITS));
  }
}
