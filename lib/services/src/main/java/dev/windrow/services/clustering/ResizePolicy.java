package dev.windrow.services.clustering;

import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.Numbers;
import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * Chooses the buckets of one ring to split and to merge. It reads no storage.
 *
 * @param least empty if no count is known, and so no bucket is merged
 * @param most empty if no bucket is split
 */
record ResizePolicy(
    long splitAbove, long mergeUpTo, Optional<Integer> least, Optional<Integer> most) {
  /** Refuses sizes under which a merged bucket could be split again, for ever. */
  static ResizePolicy from(Settings settings) {
    double split = settings.get(ResizeSettings.SPLIT);
    double merge = settings.get(ResizeSettings.MERGE);
    if (2 * merge >= split) {
      throw new SettingException(
          "%s must be more than twice %s, or merged buckets would be split again."
              .formatted(ResizeSettings.SPLIT.key(), ResizeSettings.MERGE.key()));
    }
    long fileBytes = settings.get(ClientSettings.MAX_FILE_BYTES);
    Optional<Integer> first = settings.get(BucketSettings.COUNT);
    return new ResizePolicy(
        (long) (split * fileBytes),
        (long) (merge * fileBytes),
        settings.get(ResizeSettings.LEAST).or(() -> first),
        settings.get(ResizeSettings.MOST).or(() -> first));
  }

  /**
   * The largest of the buckets that are too large, while the ring has room.
   *
   * @param free by their nodes' values, the slices that a plan may take
   */
  List<FileSlice> splits(HashRing ring, NavigableMap<Integer, FileSlice> free) {
    return free.entrySet().stream()
        .filter(
            node ->
                bytesOf(node.getValue()) > splitAbove && ring.midpointOf(node.getKey()).isPresent())
        .map(Map.Entry::getValue)
        .sorted(Comparator.comparingLong(ResizePolicy::bytesOf).reversed())
        .limit(Math.max(0, most.orElse(0) - ring.count()))
        .toList();
  }

  /**
   * Runs of small neighbours, each in the order of the ring. A node without files ends a run, since
   * a writer could give it some without touching any input of the plan.
   */
  List<List<FileSlice>> merges(HashRing ring, NavigableMap<Integer, FileSlice> free, int splits) {
    int spare = least.map(count -> ring.count() + splits - count).orElse(0);
    List<List<FileSlice>> runs = new ArrayList<>();
    List<FileSlice> run = new ArrayList<>();
    long bytes = 0;
    for (int value : ring.nodes().keySet()) {
      FileSlice slice = free.get(value);
      boolean isSmall = slice != null && bytesOf(slice) <= mergeUpTo;
      if (!isSmall || bytes > mergeUpTo || spare <= 0) {
        run = new ArrayList<>();
        bytes = 0;
      }
      if (slice != null && isSmall) {
        spare -= run.isEmpty() ? 0 : 1;
        run.add(slice);
        bytes += bytesOf(slice);
        if (run.size() == 2) {
          runs.add(run);
        }
      }
    }
    return runs;
  }

  String whyNothing(HashRing ring) {
    return "%s: none is above %s while there are fewer than %s, and no neighbours are up to %s while there are more than %s"
        .formatted(
            Numbers.count(ring.count(), "bucket"),
            Numbers.count(splitAbove, "byte"),
            ResizeSettings.MOST.key(),
            Numbers.count(mergeUpTo, "byte"),
            ResizeSettings.LEAST.key());
  }

  static long bytesOf(FileSlice slice) {
    return slice.baseBytes() + slice.logBytes();
  }
}
