package dev.windrow.client.write;

import static java.util.Objects.requireNonNull;

import dev.windrow.client.Operation;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.bucket.Buckets;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.bucket.NumberedBuckets;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/** Routes each incoming row to the bucket of its key. It reads no file to find a key. */
final class BucketRouter implements Router {
  /** The base instant of a bucket that has no slice yet. */
  private static final InstantTime NO_FILES = new InstantTime("0");

  private final WriteContext context;
  private final IncomingRows changes;
  private final WriteSnapshot snapshot;
  private final BucketIndex index;
  private final BucketLayout layout;
  private final Map<String, BucketLayout.Partition> partitions = new HashMap<>();

  BucketRouter(
      WriteContext context, IncomingRows changes, WriteSnapshot snapshot, BucketIndex index) {
    this.context = context;
    this.changes = changes;
    this.snapshot = snapshot;
    this.index = index;
    this.layout =
        new BucketLayout(context.table(), context.operation(), snapshot, index, context.workers());
  }

  @Override
  public void route(RowRoutes routes) {
    changes.forEachChunk(
        chunk -> {
          Interrupts.check();
          for (IncomingRow change : chunk.changes()) {
            boolean namesPartition =
                chunk.partition().isPresent() || context.operation() != Operation.DELETE;
            for (String path :
                namesPartition ? List.of(change.partition()) : snapshot.partitions()) {
              sliceOf(change, path).ifPresent(slice -> routes.merge(slice, change));
            }
          }
        });
  }

  /** A delete needs no new bucket, unless a non-blocking writer may be filling that just now. */
  private Optional<FileSlice> sliceOf(IncomingRow change, String path) {
    BucketLayout.Partition partition = partitions.computeIfAbsent(path, this::open);
    String bucket = partition.buckets().bucketOfKey(change.key(), layout.hash());
    if (change.deletes() && !index.isNonBlocking() && !partition.groups().containsKey(bucket)) {
      return Optional.empty();
    }
    FileSlice slice =
        partition
            .groups()
            .computeIfAbsent(bucket, name -> newBucket(path, partition.buckets(), name));
    slice
        .doubt()
        .ifPresent(
            doubt -> {
              throw context.refusal(
                  doubt
                      + ", so it is unknown which rows count. Remove a stray file, or restore a"
                      + " missing one");
            });
    return Optional.of(slice);
  }

  /** An overwrite gives every bucket a new file group. */
  private BucketLayout.Partition open(String path) {
    BucketLayout.Partition stored = layout.open(path);
    return context.operation().overwrites()
        ? new BucketLayout.Partition(stored.buckets(), new TreeMap<>())
        : stored;
  }

  private FileSlice newBucket(String path, Buckets buckets, String bucket) {
    Table table = context.table();
    UUID filler =
        index.isNonBlocking() ? NumberedBuckets.FIXED_FILLER : table.platform().randomUuid();
    FileGroupId group = new FileGroupId(path, buckets.newFileId(bucket, filler));
    if (snapshot.isReplaced(group)) {
      throw context.refusal(
          "the bucket %s has a fixed id and has been replaced, so no reader would see its new rows"
              .formatted(group));
    }
    if (buckets instanceof HashRing ring
        && ring.sequence() == 0
        && !new RingFiles(table.storage(), path).createFirst(ring.count()).equals(ring)) {
      throw context.conflict(
          "another writer gave the partition '%s' other buckets meanwhile".formatted(path));
    }
    return new FileSlice(
        group, NO_FILES, Optional.empty(), List.of(), Optional.empty(), Optional.empty());
  }

  /** Non-blocking writers never conflict. Others do over a bucket, under whatever file id. */
  @Override
  public Optional<String> conflict(RowRoutes routes, WriteSnapshot then, WriteSnapshot now) {
    if (now.equals(then)) {
      return Optional.empty();
    }
    Predicate<FileGroupId> isUnchanged = now.unchangedSince(then);
    return routes.slices().stream()
        .map(FileSlice::group)
        .filter(
            group ->
                now.isReplaced(group)
                    || !(index.isNonBlocking()
                        || (then.slice(group).isPresent()
                            ? isUnchanged.test(group)
                            : isStillEmpty(group, now))))
        .findFirst()
        .map("another commit changed the bucket %s meanwhile"::formatted);
  }

  private boolean isStillEmpty(FileGroupId group, WriteSnapshot now) {
    Buckets buckets = requireNonNull(partitions.get(group.partition())).buckets();
    Optional<String> bucket = buckets.bucketOfFile(group.fileId());
    return now.slices(group.partition()).stream()
        .noneMatch(slice -> buckets.bucketOfFile(slice.group().fileId()).equals(bucket));
  }
}
