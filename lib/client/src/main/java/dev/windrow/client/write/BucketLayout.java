package dev.windrow.client.write;

import dev.windrow.client.Operation;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.slice.StoredKeys;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.bucket.BucketCounts;
import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.bucket.Buckets;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.bucket.KeyHash;
import dev.windrow.table.bucket.NumberedBuckets;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's buckets as a write finds them. The table records neither their count nor what is
 * hashed, and a wrong guess would put keys beside their stored rows. So it is checked against
 * stored keys.
 */
final class BucketLayout {
  /** Even if a wrong hash agrees on every second key, it does not agree on so many. */
  private static final int ENOUGH_KEYS = 256;

  private static final int KEYS_OF_A_SLICE = 64;
  private static final int MOST_SLICES = 64;

  /**
   * The buckets of one partition.
   *
   * @param groups the slice of each bucket that has files, by the bucket's name
   */
  record Partition(Buckets buckets, Map<String, FileSlice> groups) {}

  private final Table table;
  private final boolean overwrites;
  private final WriteSnapshot snapshot;
  private final BucketIndex index;
  private final BucketCounts counts;
  private final StoredKeys stored;
  private final List<KeyHash> candidates;

  /**
   * Settles the hash by the partitions that were written last, or refuses the table. An overwrite
   * is what mends doubled buckets and groups that are no bucket, so it passes over those.
   */
  BucketLayout(
      Table table,
      Operation operation,
      WriteSnapshot snapshot,
      BucketIndex index,
      RewriteThreads workers) {
    this.overwrites = operation.overwrites();
    this.table = table;
    this.snapshot = snapshot;
    this.index = index;
    this.counts = BucketCounts.of(table, snapshot.timeline());
    this.stored =
        new StoredKeys(
            new SliceReader(
                table,
                snapshot.timeline(),
                snapshot.schema().forReading(),
                List.of(),
                RewriteSettings.from(table.settings()),
                workers));
    this.candidates = new ArrayList<>(KeyHash.candidates(table));
    if (!index.hasRings() && counts.rules().isEmpty()) {
      countIn("");
    }
    int keys = 0;
    int slices = 0;
    for (Iterator<String> paths = latestPartitions();
        paths.hasNext() && keys < ENOUGH_KEYS && slices < MOST_SLICES; ) {
      Partition partition = read(paths.next());
      for (Iterator<FileSlice> each = partition.groups().values().iterator();
          each.hasNext() && keys < ENOUGH_KEYS && slices < MOST_SLICES;
          slices++) {
        keys += check(partition.buckets(), each.next());
      }
    }
    candidates.subList(1, candidates.size()).clear();
  }

  KeyHash hash() {
    return candidates.get(0);
  }

  /** Reads a partition that gets rows, and checks the keys of one of its buckets. */
  Partition open(String path) {
    Partition partition = read(path);
    partition.groups().values().stream()
        .findFirst()
        .ifPresent(slice -> check(partition.buckets(), slice));
    return partition;
  }

  private Iterator<String> latestPartitions() {
    List<String> written = new ArrayList<>();
    for (TimelineInstant write : snapshot.timeline().completedWrites()) {
      snapshot
          .timeline()
          .metadata(write)
          .writeStats()
          .forEach(stat -> written.add(stat.group().partition()));
    }
    Collections.reverse(written);
    return (written.isEmpty() ? snapshot.partitions() : written).stream().distinct().iterator();
  }

  private Partition read(String path) {
    List<FileSlice> slices = snapshot.slices(path);
    Buckets buckets =
        index.hasRings()
            ? new RingFiles(table.storage(), path)
                .inForce(snapshot.timeline(), slices)
                .orElseGet(() -> HashRing.first(path, countIn(path)))
            : new NumberedBuckets(countIn(path));
    Map<String, FileSlice> groups = new TreeMap<>();
    for (FileSlice slice : slices) {
      if (overwrites && !BucketIndex.isNumbered(slice.group())) {
        continue;
      }
      String bucket =
          buckets
              .bucketOfFile(slice.group().fileId())
              .orElseThrow(
                  () ->
                      refusal(
                          "the file group %s is none of its partition's %d buckets"
                              .formatted(slice.group(), buckets.count())));
      FileSlice twin = groups.put(bucket, slice);
      if (twin != null && !overwrites) {
        throw KeyScheme.refusal(
            table,
            "the file groups %s and %s are the same bucket".formatted(twin.group(), slice.group()));
      }
    }
    return new Partition(buckets, groups);
  }

  private int countIn(String path) {
    return (index.hasRings() ? table.settings().get(BucketSettings.COUNT) : counts.in(path))
        .orElseThrow(
            () ->
                RefusalException.cannot(
                    "write to",
                    table.location(),
                    BucketIndex.describe(index.sign()),
                    "The table does not record how many buckets it has, so set %s as its writers do."
                        .formatted(BucketSettings.COUNT.key())));
  }

  /**
   * Drops the hashes that would put some keys of a slice elsewhere, and returns how many it tried.
   */
  private int check(Buckets buckets, FileSlice slice) {
    String bucket = buckets.bucketOfFile(slice.group().fileId()).orElseThrow();
    List<String> keys = stored.sample(slice.asInput(), KEYS_OF_A_SLICE);
    for (String key : keys) {
      String expected = buckets.bucketOfKey(key, hash());
      candidates.removeIf(hash -> !buckets.bucketOfKey(key, hash).equals(bucket));
      if (candidates.isEmpty()) {
        throw refusal(
            "%s stores the key '%s', which Windrow would put into bucket %s of %d"
                .formatted(slice.group(), key, expected, buckets.count()));
      }
    }
    return keys.size();
  }

  private WindrowException refusal(String misfit) {
    return KeyScheme.refusal(
        table,
        "%s. Set %s and %s as its writers do"
            .formatted(misfit, BucketSettings.COUNT.key(), BucketSettings.HASH_FIELDS.key()));
  }
}
