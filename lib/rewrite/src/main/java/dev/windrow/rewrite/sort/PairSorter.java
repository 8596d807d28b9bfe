package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.work.SpillFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sorts any number of keys and their values in bounded memory, by the keys' unsigned bytes. Equal
 * keys keep their order. After the last {@link #add} it can be read many times. For one thread.
 */
public final class PairSorter implements Iterable<PairSorter.Pair>, AutoCloseable {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final int PAIR_OVERHEAD_BYTES = 72;
  private static final Comparator<Pair> BY_KEY =
      (one, other) -> Arrays.compareUnsigned(one.key, other.key);

  /** Neither array may change. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Pair(byte[] key, byte[] value) {}

  /**
   * Sorted pairs in the spill file, as blocks that each start with their length.
   *
   * @param level how many merges they have been through
   */
  private record Run(long start, long end, int level) {}

  private final long memoryBytes;
  private final SpillFile spill;
  private final List<Run> runs = new ArrayList<>();
  private final List<Pair> held = new ArrayList<>();
  private long heldBytes;
  private long spilledBytes;
  private long largestPair;

  public PairSorter(long memoryBytes, Path spillFolder) {
    this.memoryBytes = memoryBytes;
    this.spill = new SpillFile(spillFolder);
  }

  public void add(byte[] key, byte[] value) {
    held.add(new Pair(key, value));
    heldBytes += (long) key.length + value.length + PAIR_OVERHEAD_BYTES;
    largestPair = Math.max(largestPair, (long) key.length + value.length);
    if (heldBytes >= memoryBytes) {
      held.sort(BY_KEY);
      runs.add(write(held.iterator(), 0));
      held.clear();
      heldBytes = 0;
      mergeFullLevels();
    }
  }

  @Override
  public Iterator<Pair> iterator() {
    held.sort(BY_KEY);
    if (runs.isEmpty()) {
      return held.iterator();
    }
    while (runs.size() > fanIn() && runs.size() * largestPair > memoryBytes) {
      mergeLast(fanIn());
    }
    return new MergedPairs(
        Stream.concat(runs.stream().map(this::read), Stream.of(held.iterator())).toList(), BY_KEY);
  }

  @Override
  public void close() {
    held.clear();
    spill.close();
  }

  /** How many runs to merge at once. A merge holds one block, or one larger pair, of each run. */
  private int fanIn() {
    return (int) Math.max(3, Math.min(256, memoryBytes / Math.max(4L * BLOCK_BYTES, largestPair)));
  }

  private void mergeFullLevels() {
    int fanIn = fanIn();
    while (runs.size() >= fanIn
        && runs.get(runs.size() - fanIn).level == runs.get(runs.size() - 1).level) {
      mergeLast(fanIn);
    }
  }

  private void mergeLast(int count) {
    List<Run> last = runs.subList(runs.size() - count, runs.size());
    Run merged =
        write(
            new MergedPairs(last.stream().map(this::read).toList(), BY_KEY), last.get(0).level + 1);
    last.clear();
    runs.add(merged);
  }

  private Run write(Iterator<Pair> pairs, int level) {
    long start = spilledBytes;
    Bytes block = new Bytes();
    while (pairs.hasNext()) {
      block.size = 0;
      block.addInt(0);
      while (block.size < BLOCK_BYTES && pairs.hasNext()) {
        Pair pair = pairs.next();
        for (byte[] part : List.of(pair.key, pair.value)) {
          block.addInt(part.length);
          block.add(part, 0, part.length);
        }
      }
      Bytes.putInt(block.array, 0, block.size - Integer.BYTES);
      spilledBytes = spill.append(block) + block.size;
    }
    return new Run(start, spilledBytes, level);
  }

  private Iterator<Pair> read(Run run) {
    return new Iterator<>() {
      private final Bytes block = new Bytes();
      private long position = run.start;
      private int at;

      @Override
      public boolean hasNext() {
        return at < block.size || position < run.end;
      }

      @Override
      public Pair next() {
        if (at == block.size) {
          try {
            spill.read(position, Integer.BYTES, block);
            spill.read(position + Integer.BYTES, Bytes.getInt(block.array, 0), block);
          } catch (IOException failure) {
            throw spill.failed("read", failure);
          }
          position += Integer.BYTES + (long) block.size;
          at = 0;
        }
        Pair pair = new Pair(part(), part());
        if (at == block.size && block.array.length > 4 * BLOCK_BYTES) {
          block.array = new byte[0];
        }
        return pair;
      }

      private byte[] part() {
        int start = at + Integer.BYTES;
        at = start + Bytes.getInt(block.array, at);
        return Arrays.copyOfRange(block.array, start, at);
      }
    };
  }
}
