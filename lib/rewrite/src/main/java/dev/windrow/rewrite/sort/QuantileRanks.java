package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.ProgressTracker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Ranks a value within its column, by the quantiles of a sample. Ranks are spread evenly however
 * skewed the values are, and a frequent value gets the middle of its ranks. Not thread-safe.
 */
final class QuantileRanks {
  /** Two columns make 67 million cells, far more than a group has pages. */
  static final int BITS = 13;

  private static final int QUANTILES = 1 << (BITS - 1);
  private static final int SAMPLES = 4 * QUANTILES;

  /** Bounds the sample's memory. Strings that agree this far have one rank. */
  private static final int MAX_VALUE_BYTES = 256;

  private final OrderedBytes form;
  private final Bytes value = new Bytes();
  private final List<byte[]> sampledRows;

  /** The distinct quantiles, without null. */
  private final byte[][] marks;

  /** For each mark, and for the end, how many quantiles lie below it. */
  private final int[] below;

  /** The length of the prefix that all marks share. The next 63 bits of each are in prefixes. */
  private final int sharedBytes;

  private final long[] prefixes;

  /** Null is the empty string among the quantiles. */
  private QuantileRanks(OrderedBytes form, List<byte[]> sampledRows, List<byte[]> quantiles) {
    this.sampledRows = sampledRows;
    this.form = form;
    int[] firsts =
        IntStream.range(0, quantiles.size())
            .filter(
                i -> !Arrays.equals(quantiles.get(i), i == 0 ? new byte[0] : quantiles.get(i - 1)))
            .toArray();
    this.marks = Arrays.stream(firsts).mapToObj(quantiles::get).toArray(byte[][]::new);
    this.below = Arrays.copyOf(firsts, firsts.length + 1);
    below[firsts.length] = quantiles.size();
    this.sharedBytes = marks.length < 2 ? 0 : Arrays.mismatch(marks[0], marks[marks.length - 1]);
    this.prefixes = Arrays.stream(marks).mapToLong(mark -> prefix(mark, mark.length)).toArray();
  }

  static QuantileRanks sample(InputRows input, LeafColumn column, ProgressTracker progress) {
    OrderedBytes form = new OrderedBytes(column);
    Sampler sampler = new Sampler(form, input.rows());
    input.read(
        column.index(),
        new RowRange(0, input.rows()),
        batch -> {
          sampler.add(batch);
          progress.stillWorking();
        });
    List<byte[]> sample = sampler.taken.stream().sorted(Arrays::compareUnsigned).toList();
    int count = Math.min(QUANTILES, sample.size());
    return new QuantileRanks(
        form,
        sampler.taken,
        IntStream.range(0, count).mapToObj(i -> sample.get(i * sample.size() / count)).toList());
  }

  /** The rank of the value at a cursor, as a number of {@link #BITS} bits. */
  int of(BatchCursor cursor) {
    encode(form, cursor, value);
    return rankOfValue();
  }

  /** The ranks of the rows that were sampled, in their order. */
  int[] ofSampledRows() {
    int[] ranks = new int[sampledRows.size()];
    for (int row = 0; row < ranks.length; row++) {
      value.size = 0;
      value.add(sampledRows.get(row), 0, sampledRows.get(row).length);
      ranks[row] = rankOfValue();
    }
    return ranks;
  }

  private int rankOfValue() {
    int doubled = value.size == 0 ? below[0] : search();
    return (doubled << BITS) / (2 * below[marks.length] + 1);
  }

  /** Counts the quantiles below the value, plus those that are not above it. */
  private int search() {
    if (sharedBytes > 0) {
      int order =
          Arrays.compareUnsigned(
              value.array, 0, Math.min(value.size, sharedBytes), marks[0], 0, sharedBytes);
      if (order != 0) {
        return 2 * below[order < 0 ? 0 : marks.length];
      }
    }
    long prefix = prefix(value.array, value.size);
    int low = firstMarkFrom(prefix);
    for (int high = marks.length; low < high && prefixes[low] == prefix; ) {
      int middle = prefixes[Math.min(low + 1, high - 1)] == prefix ? (low + high) >>> 1 : low;
      int order =
          Arrays.compareUnsigned(
              value.array, 0, value.size, marks[middle], 0, marks[middle].length);
      if (order == 0) {
        return below[middle] + below[middle + 1];
      }
      low = order > 0 ? middle + 1 : low;
      high = order > 0 ? high : middle;
    }
    return 2 * below[low];
  }

  /** A binary search without a branch to mispredict: the sign of a difference picks the half. */
  private int firstMarkFrom(long prefix) {
    int low = 0;
    for (int left = prefixes.length; left > 0; left >>>= 1) {
      low += (int) ((prefixes[low + (left >>> 1)] - prefix) >> 63) & ((left + 1) >>> 1);
    }
    return low;
  }

  private long prefix(byte[] bytes, int length) {
    return Bytes.prefix(bytes, sharedBytes, length - sharedBytes) >>> 1;
  }

  private static void encode(OrderedBytes form, BatchCursor cursor, Bytes target) {
    target.size = 0;
    if (cursor.hasValue()) {
      form.append(cursor.value(), cursor.heap(), target);
      target.size = Math.min(target.size, MAX_VALUE_BYTES);
    }
  }

  /** Samples one row of each stride, at a seeded random offset in case the data is periodic. */
  private static final class Sampler {
    private final OrderedBytes form;
    private final long stride;
    private final SplittableRandom random = new SplittableRandom(0);
    private final Bytes value = new Bytes();
    private final List<byte[]> taken = new ArrayList<>();
    private long row;
    private long wanted;

    Sampler(OrderedBytes form, long rows) {
      this.form = form;
      this.stride = (rows + SAMPLES - 1) / SAMPLES;
    }

    void add(ColumnBatch batch) {
      for (BatchCursor cursor = new BatchCursor(batch); cursor.hasEntry(); cursor.advance()) {
        if (row++ == wanted) {
          encode(form, cursor, value);
          taken.add(value.toArray());
          wanted = taken.size() * stride + random.nextLong(stride);
        }
      }
    }
  }
}
