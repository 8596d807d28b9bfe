package dev.windrow.services.clustering;

import dev.windrow.services.layout.FileKeys;
import dev.windrow.services.layout.KeyRange;
import dev.windrow.services.layout.KeySample;
import dev.windrow.services.layout.RowSample;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Which of a partition's sampled keys each file's range holds. A key that two files of one run hold
 * is left out: sorting has failed to separate it, as when bounds are missing, and would fail again.
 */
final class OverlapCoverage {
  private final KeySample sample;
  private final Map<String, RowSample> byFileId;
  private final BitSet inseparable = new BitSet();
  private final double keysPerRow;

  OverlapCoverage(List<RangedFiles> files, FileKeys keys, ClusteringPolicy policy) {
    byFileId = keys.samples(files.stream().flatMap(file -> file.slices().stream()).toList());
    sample = new KeySample(List.copyOf(byFileId.values()));
    keysPerRow =
        sample.size()
            / Math.max(
                1.0, (double) byFileId.values().stream().mapToLong(RowSample::fileRows).sum());
    Map<String, BitSet> runs = new HashMap<>();
    for (RangedFiles file : files) {
      if (!file.isPlanned()) {
        BitSet run =
            runs.computeIfAbsent(policy.runOf(file.slices().get(0)), first -> new BitSet());
        BitSet held = sample.within(file.range());
        held.stream().filter(run::get).forEach(inseparable::set);
        run.or(held);
      }
    }
  }

  /** Keys are numbered below this. */
  int end() {
    return sample.size();
  }

  /** How many keys count. */
  int size() {
    return sample.size() - inseparable.cardinality();
  }

  BitSet of(KeyRange range) {
    BitSet held = sample.within(range);
    held.andNot(inseparable);
    return held;
  }

  /** How many of the sampled keys come from these files' own rows. */
  double ownKeysOf(RangedFiles files) {
    return keysPerRow
        * (double)
            files.slices().stream()
                .flatMap(slice -> Stream.ofNullable(byFileId.get(slice.group().fileId())))
                .mapToLong(RowSample::fileRows)
                .sum();
  }

  /** The mean number of these ranges that hold a key. */
  double depthOf(List<RangedFiles> files) {
    return (double) files.stream().mapToLong(file -> of(file.range()).cardinality()).sum()
        / Math.max(1, size());
  }
}
