package dev.windrow.services.clustering;

import dev.windrow.services.layout.KeyRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses which overlapping files of a partition to merge, so that its depth falls to a limit. A
 * group's outputs cover its range once, so it gains the keys that its inputs hold, less those in
 * that range. The files that hold the most keys for their bytes go first. It reads no storage.
 */
final class OverlapReducer {
  /** Depth is estimated from a sample, so planning aims this far below the limit. */
  private static final double MARGIN = 0.98;

  /**
   * Of the files that gain at least this share of the best, the leftmost is taken, which keeps a
   * group's files together.
   */
  private static final double NEAR_BEST = 0.7;

  /**
   * The least gain, over a group's own rows. A curve's new boxes can cover other files' rows, so
   * sampling errors could make it circle.
   */
  private static final double LEAST_LINEAR_GAIN = 0.02;

  private static final double LEAST_CURVE_GAIN = 0.25;

  private record Part(RangedFiles files, BitSet keys, int keyCount) {
    double cost() {
      return files.isPlanned() ? 1 : (double) Math.max(1, files.bytes());
    }
  }

  private final ClusteringPolicy policy;
  private final OverlapCoverage coverage;
  private final int mostFiles;
  private final List<Part> open = new ArrayList<>();
  private final double bytesPerKey;
  private final double allowedKeys;
  private double excess;

  OverlapReducer(
      List<RangedFiles> files, OverlapCoverage coverage, ClusteringPolicy policy, int mostFiles) {
    this.policy = policy;
    this.coverage = coverage;
    this.mostFiles = mostFiles;
    for (RangedFiles each : files) {
      BitSet keys = coverage.of(each.range());
      open.add(new Part(each, keys, keys.cardinality()));
    }
    open.sort(Comparator.comparingInt(part -> part.keys().nextSetBit(0)));
    this.bytesPerKey =
        (double) files.stream().mapToLong(RangedFiles::bytes).sum() / Math.max(1, coverage.size());
    this.allowedKeys = Math.max(1, policy.maxDepth() * MARGIN) * coverage.size();
    this.excess = (double) open.stream().mapToLong(Part::keyCount).sum() - allowedKeys;
  }

  /**
   * The groups to rewrite: the new ones, worst first, and then the planned ones that none took in.
   */
  List<RangedFiles> groups() {
    List<RangedFiles> groups = new ArrayList<>();
    List<Part> seeds =
        open.stream()
            .filter(part -> part.keyCount() > 0)
            .sorted(Comparator.comparingDouble(part -> part.cost() / part.keyCount()))
            .toList();
    for (Iterator<Part> seed = seeds.iterator();
        seed.hasNext() && isTooDeep() && groups.size() <= policy.maxGroups(); ) {
      Part next = seed.next();
      if (open.contains(next)) {
        new Group(next).grow().ifPresent(groups::add);
      }
    }
    open.stream().map(Part::files).filter(RangedFiles::isPlanned).forEach(groups::add);
    return groups;
  }

  /** The depth once the groups made so far are rewritten. */
  double depth() {
    return (allowedKeys + excess) / Math.max(1, coverage.size());
  }

  boolean isTooDeep() {
    return excess > 0;
  }

  /** A group that grows from one file, and is cut back to the size at which it gained most. */
  private final class Group {
    private final List<Part> members = new ArrayList<>();
    private final Set<Part> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    private final double[] bytesAtKey = new double[coverage.end()];
    private final int[] holders = new int[coverage.end()];
    private final double levelRatio;
    private KeyRange range;
    private BitSet keys;
    private long heldKeys;
    private double ownKeys;
    private long bytes;
    private int files;

    Group(Part seed) {
      double seedBytesPerKey = (double) Math.max(1, seed.files().bytes()) / seed.keyCount();
      levelRatio = Math.pow(bytesPerKey / seedBytesPerKey, 1 / policy.maxDepth());
      range = seed.files().range();
      keys = seed.keys();
      add(seed);
    }

    Optional<RangedFiles> grow() {
      double leastGain = policy.order().isLinear() ? LEAST_LINEAR_GAIN : LEAST_CURVE_GAIN;
      int kept = 0;
      long bestGain = 0;
      for (Optional<Part> next = choose(); next.isPresent(); next = choose()) {
        add(next.get());
        if (gain() > bestGain && gain() >= leastGain * ownKeys) {
          kept = members.size();
          bestGain = gain();
        }
      }
      members.subList(kept, members.size()).forEach(taken::remove);
      open.removeIf(taken::contains);
      excess -= (double) bestGain;
      return kept == 0
          ? Optional.empty()
          : Optional.of(
              RangedFiles.join(members.subList(0, kept).stream().map(Part::files).toList()));
    }

    private long gain() {
      return heldKeys - keys.cardinality();
    }

    private void add(Part part) {
      members.add(part);
      taken.add(part);
      range = range.plus(part.files().range());
      keys = coverage.of(range);
      heldKeys += part.keyCount();
      ownKeys += coverage.ownKeysOf(part.files());
      bytes += part.files().bytes();
      files += part.files().slices().size();
      part.keys().stream()
          .forEach(
              key -> {
                holders[key]++;
                bytesAtKey[key] += (double) part.files().bytes() / part.keyCount();
              });
    }

    private Optional<Part> choose() {
      boolean isNeeded = excess > (double) gain();
      List<Part> candidates =
          open.stream()
              .filter(
                  part ->
                      !taken.contains(part)
                          && fits(part)
                          && part.keys().intersects(keys)
                          && (isNeeded || isDue(part)))
              .toList();
      double best = candidates.stream().mapToDouble(this::gainPerByte).max().orElse(0);
      return candidates.stream().filter(part -> gainPerByte(part) >= NEAR_BEST * best).findFirst();
    }

    private boolean fits(Part part) {
      return part.files().bytes() <= policy.maxOverlapBytes() - bytes
          && part.files().slices().size() <= mostFiles - files;
    }

    private double gainPerByte(Part part) {
      BitSet shared = (BitSet) part.keys().clone();
      shared.and(keys);
      return shared.cardinality() / part.cost();
    }

    /**
     * Whether to take a file that the limit does not yet ask for. Merging only the smallest layers
     * would rewrite an ever larger one at each commit. With d layers, rewriting is least if each is
     * about the d-th root of (the partition over the newest layer) times as large as the one above.
     */
    private boolean isDue(Part part) {
      // Simulated tables are rewritten least at these factors. Up to two layers, waiting is
      // cheapest.
      double eagerness = Math.min(0.5, policy.maxDepth() - 2);
      double merged =
          part.keys().stream()
              .filter(key -> holders[key] > 1)
              .mapToDouble(key -> bytesAtKey[key])
              .sum();
      return (double) part.files().bytes() <= eagerness * levelRatio * merged;
    }
  }
}
