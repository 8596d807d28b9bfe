package dev.windrow.rewrite;

import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.rewrite.read.StoredKeyIndex;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.write.BloomOptions;
import dev.windrow.rewrite.write.KeyIndex;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.storage.FileSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Makes the key index of an output by joining those of its inputs, so that no key is decoded or
 * hashed.
 */
final class JoinedKeys {
  /** Decoding this many bits of a stored filter takes about as long as hashing one key. */
  private static final int BITS_PER_KEY = 800;

  /** A row of the filter may get this many times the keys that hashing would give it. */
  private static final double TOLERANCE = 1.05;

  private JoinedKeys() {}

  /**
   * Empty if an input loses rows or has no filter of the output's shape, or if hashing would be
   * quicker or tighter.
   */
  static Optional<KeyIndex> of(
      List<ParquetInput> inputs, FileSource storage, WriteOptions options, RewriteThreads workers) {
    List<ParquetInput> files = inputs.stream().filter(file -> file.storedRows() > 0).toList();
    long keys = files.stream().mapToLong(ParquetInput::storedRows).sum();
    BloomOptions bloom = options.bloom().orElse(null);
    if (bloom == null
        || keys * BITS_PER_KEY < (long) files.size() * bloom.bitsPerRow()
        || files.stream()
            .anyMatch(file -> file.bloomFilter().isEmpty() || !file.leftOut().isEmpty())) {
      return Optional.empty();
    }
    long[] loads = new long[bloom.rowsFor(keys)];
    int[] firstRows =
        files.stream().mapToInt(file -> place(file.storedRows(), loads, bloom)).toArray();
    if ((double) LongStream.of(loads).max().orElseThrow()
        > TOLERANCE * Math.max(bloom.entries(), (double) keys / loads.length)) {
      return Optional.empty();
    }
    KeyIndex index = KeyIndex.forJoining(bloom, keys);
    List<Boolean> joined =
        workers.map(
            IntStream.range(0, files.size()).boxed().toList(),
            file -> {
              Optional<StoredKeyIndex> stored =
                  StoredKeyIndex.read(storage, files.get(file), bloom.bitsPerRow(), bloom.hashes())
                      .filter(
                          found ->
                              found.filterRows().size()
                                  == bloom.rowsFor(files.get(file).storedRows()));
              stored.ifPresent(
                  found ->
                      index.join(
                          found.minKey(), found.maxKey(), found.filterRows(), firstRows[file]));
              return stored.isPresent();
            });
    return joined.contains(false) ? Optional.empty() : Optional.of(index);
  }

  /** Counts an input's keys into the rows from the emptiest on, and returns that one. */
  private static int place(long keys, long[] loads, BloomOptions bloom) {
    int first =
        IntStream.range(0, loads.length)
            .boxed()
            .min(Comparator.comparingLong(row -> loads[row]))
            .orElseThrow();
    int rows = bloom.rowsFor(keys);
    long each = Math.max(bloom.entries(), (keys + rows - 1) / rows);
    for (int row = 0; row < rows; row++) {
      loads[(first + row) % loads.length] += Math.min(each, keys - row * each);
    }
    return first;
  }
}
