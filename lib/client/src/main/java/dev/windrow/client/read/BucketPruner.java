package dev.windrow.client.read;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.slice.StoredKeys;
import dev.windrow.table.Table;
import dev.windrow.table.bucket.BucketCounts;
import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.bucket.Buckets;
import dev.windrow.table.bucket.KeyHash;
import dev.windrow.table.bucket.NumberedBuckets;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the buckets that hold none of some keys. A table records neither how many buckets it
 * has nor what is hashed, so each partition's stored keys must first bear out the guess.
 */
final class BucketPruner {
  /** A wrong hash that agrees on every second key agrees on so many once in four billion times. */
  private static final int ENOUGH_KEYS = 32;

  private final Table table;
  private final Timeline timeline;
  private final Set<String> keys;
  private final Supplier<SliceReader> reader;
  private final boolean hasRings;
  private @Nullable BucketCounts counts;

  BucketPruner(Table table, Timeline timeline, Set<String> keys, Supplier<SliceReader> reader) {
    this.table = table;
    this.timeline = timeline;
    this.keys = keys;
    this.reader = reader;
    this.hasRings = RingFiles.areUsedBy(table);
  }

  /** The slices that may hold any of the keys. */
  List<FileSlice> prune(List<FileSlice> slices) {
    // A few keys that agree in one column may not show whether that column is hashed.
    if (table.properties().keyFields().size() > 1
        && table.settings().get(BucketSettings.HASH_FIELDS).isEmpty()) {
      return slices;
    }
    Map<String, List<FileSlice>> partitions =
        slices.stream()
            .collect(groupingBy(slice -> slice.group().partition(), LinkedHashMap::new, toList()));
    List<FileSlice> kept = new ArrayList<>();
    partitions.forEach(
        (path, all) ->
            kept.addAll(bucketsOf(path, all).map(buckets -> prune(all, buckets)).orElse(all)));
    return kept;
  }

  private Optional<Buckets> bucketsOf(String path, List<FileSlice> slices) {
    Optional<Buckets> buckets;
    if (slices.size() == 1) {
      return Optional.empty(); // The check would read the only slice.
    } else if (hasRings) {
      buckets = new RingFiles(table.storage(), path).inForce(timeline, slices).map(ring -> ring);
    } else {
      // Without a count, the highest number is the guess.
      buckets =
          slices.stream()
              .flatMap(slice -> NumberedBuckets.numberIn(slice.group().fileId()).stream())
              .max(Comparator.naturalOrder())
              .map(
                  highest ->
                      new NumberedBuckets(
                          counts().in(path).filter(count -> count > highest).orElse(highest + 1)));
    }
    return buckets.filter(
        known ->
            slices.stream()
                .allMatch(slice -> known.bucketOfFile(slice.group().fileId()).isPresent()));
  }

  private BucketCounts counts() {
    if (counts == null) {
      counts = BucketCounts.of(table, timeline);
    }
    return counts;
  }

  private List<FileSlice> prune(List<FileSlice> slices, Buckets buckets) {
    Function<FileSlice, String> bucketOf =
        slice -> buckets.bucketOfFile(slice.group().fileId()).orElseThrow();
    List<KeyHash> hashes = KeyHash.candidates(table);
    Set<String> wanted =
        keys.stream()
            .flatMap(key -> hashes.stream().map(hash -> buckets.bucketOfKey(key, hash)))
            .collect(toSet());
    Map<Boolean, List<FileSlice>> byNeed =
        slices.stream().collect(partitioningBy(slice -> wanted.contains(bucketOf.apply(slice))));
    List<FileSlice> needed = byNeed.getOrDefault(true, List.of());
    if (needed.size() == slices.size()) {
      return slices;
    }
    StoredKeys stored;
    try {
      stored = new StoredKeys(reader.get());
    } catch (RefusalException ownPayload) {
      return slices; // Its base files can be read all the same.
    }
    int checked = 0;
    // Those that will be read anyway are asked first.
    for (FileSlice slice :
        Stream.concat(needed.stream(), byNeed.getOrDefault(false, List.of()).stream()).toList()) {
      for (String key : stored.sample(slice.asInput(), ENOUGH_KEYS)) {
        if (hashes.stream()
            .noneMatch(hash -> buckets.bucketOfKey(key, hash).equals(bucketOf.apply(slice)))) {
          return slices;
        }
        checked++;
      }
      if (checked >= ENOUGH_KEYS) {
        return needed;
      }
    }
    return slices;
  }
}
