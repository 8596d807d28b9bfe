package dev.windrow.client.write;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.windrow.table.BucketIndex;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table as a write found it. A partition is listed when first asked for. Not thread-safe. */
final class WriteSnapshot {
  private final Table table;
  private final Timeline timeline;
  private final Optional<BucketIndex> bucketIndex;
  private final FileSystemView view;
  private final Map<String, List<FileSlice>> slices = new HashMap<>();
  private final Map<String, Map<FileGroupId, FileSlice>> byGroup = new HashMap<>();
  private @Nullable List<String> partitions;
  private @Nullable TableSchema schema;
  private @Nullable Set<FileGroupId> compacting;

  private WriteSnapshot(Table table, Timeline timeline, Optional<BucketIndex> bucketIndex) {
    this.bucketIndex = bucketIndex;
    this.table = table;
    this.timeline = timeline;
    this.view = new FileSystemView(table, timeline);
  }

  /** Refuses a table that Windrow cannot write to. */
  static WriteSnapshot forWrite(Table table, TableOperation operation) {
    Timeline timeline = table.readTimeline();
    TableSupport.require(table, timeline, operation);
    Optional<BucketIndex> index = BucketIndex.of(table, timeline);
    if (index.isPresent()) {
      // A bucket holds each key once, so an insert is an upsert there.
      TableSupport.require(table, timeline, TableOperation.UPSERT);
    }
    return new WriteSnapshot(table, timeline, index);
  }

  Optional<BucketIndex> bucketIndex() {
    return bucketIndex;
  }

  boolean isNonBlocking() {
    return bucketIndex.filter(BucketIndex::isNonBlocking).isPresent();
  }

  boolean isReplaced(FileGroupId group) {
    return view.isReplaced(group);
  }

  /** A snapshot of the same table that has listed nothing yet. */
  WriteSnapshot anew(Timeline later) {
    return new WriteSnapshot(table, later, bucketIndex);
  }

  Timeline timeline() {
    return timeline;
  }

  TableSchema schema() {
    if (schema == null) {
      schema = TableSchema.current(table, timeline);
    }
    return schema;
  }

  List<FileSlice> slices(String partition) {
    return slices.computeIfAbsent(partition, this::list);
  }

  private List<FileSlice> list(String partition) {
    List<FileSlice> latest = view.latestSlices(partition);
    Optional<String> unexpected =
        bucketIndex.isPresent() ? Optional.empty() : TableSupport.bucketsAmong(latest);
    if (unexpected.isPresent()) {
      throw RefusalException.cannot(
          "write to",
          table.location(),
          unexpected.get(),
          "Set hoodie.index.type=BUCKET and %s as its writers do."
              .formatted(BucketSettings.COUNT.key()));
    }
    return latest;
  }

  List<String> partitions() {
    if (partitions == null) {
      partitions = view.partitions();
    }
    return partitions;
  }

  List<FileSlice> allSlices() {
    view.expect(partitions().stream().filter(partition -> !slices.containsKey(partition)).toList());
    return partitions().stream().flatMap(partition -> slices(partition).stream()).toList();
  }

  /** Whether a restore or a rollback has since undone a write whose rows this snapshot has. */
  boolean isUndoneOn(Timeline later) {
    Set<InstantTime> known =
        timeline.instants().stream()
            .filter(TimelineInstant::isCompleted)
            .map(TimelineInstant::time)
            .collect(toSet());
    return later.with(Action.RESTORE).stream().anyMatch(restore -> !known.contains(restore.time()))
        || completed(timeline).stream().anyMatch(write -> !later.isCommitted(write));
  }

  /** Returns this snapshot if no write has completed since, and otherwise a new one. */
  WriteSnapshot at(Timeline later) {
    return completed(later).equals(completed(timeline)) ? this : anew(later);
  }

  Optional<FileSlice> slice(FileGroupId group) {
    Map<FileGroupId, FileSlice> inPartition =
        byGroup.computeIfAbsent(
            group.partition(),
            path -> slices(path).stream().collect(toMap(FileSlice::group, slice -> slice)));
    return Optional.ofNullable(inPartition.get(group));
  }

  boolean isBeingCompacted(FileSlice slice) {
    if (compacting == null) {
      compacting =
          timeline.pendingWrites().stream()
              .filter(Timeline::isCompaction)
              .flatMap(plan -> timeline.compactedGroups(plan).stream())
              .collect(toSet());
    }
    return compacting.contains(slice.group());
  }

  /**
   * Selects the groups whose rows are unchanged. File names do not show that on a merge-on-read
   * table: a compaction changes them, and on version 6 a commit need not.
   */
  Predicate<FileGroupId> unchangedSince(WriteSnapshot earlier) {
    Predicate<FileGroupId> hasSameFiles =
        group ->
            slice(group)
                .map(FileSlice::asInput)
                .equals(earlier.slice(group).map(FileSlice::asInput));
    if (!table.properties().isMergeOnRead()) {
      return hasSameFiles;
    }
    Set<FileGroupId> written =
        timeline.completedWrites().stream()
            .filter(
                write ->
                    !earlier.timeline.isCompleted(write.time()) && !Timeline.isCompaction(write))
            .flatMap(write -> timeline.metadata(write).writeStats().stream())
            .map(WriteStat::group)
            .collect(toSet());
    boolean someAreArchived =
        Stream.concat(
                earlier.timeline.pendingWrites().stream().map(TimelineInstant::time),
                completed(earlier.timeline).stream().max(Comparator.naturalOrder()).stream())
            .anyMatch(time -> timeline.write(time).isEmpty() && timeline.isCommitted(time));
    return group ->
        !written.contains(group)
            && slice(group).isPresent()
            && earlier.slice(group).isPresent()
            && (!someAreArchived || hasSameFiles.test(group));
  }

  private static List<InstantTime> completed(Timeline timeline) {
    return timeline.completedWrites().stream().map(TimelineInstant::time).toList();
  }
}
