package dev.windrow.client.write;

import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table as a write found it. A partition is listed when first asked for. Not thread-safe. */
final class Basis {
  private final Table table;
  private final Timeline timeline;
  private final FileSystemView view;
  private final Map<String, List<FileSlice>> slices = new HashMap<>();
  private @Nullable List<String> partitions;
  private @Nullable TableSchema schema;

  Basis(Table table, Timeline timeline) {
    this.table = table;
    this.timeline = timeline;
    this.view = new FileSystemView(table, timeline);
  }

  /** Refuses a table that Windrow cannot write to. */
  static Basis forWrite(Table table) {
    Timeline timeline = table.readTimeline();
    TableSupport.require(table, timeline);
    if (table.properties().isMergeOnRead()) {
      throw new WindrowException(
          "Cannot write to %s: it is a merge-on-read table.".formatted(table.location()));
    }
    return new Basis(table, timeline);
  }

  TableSchema schema() {
    if (schema == null) {
      schema = TableSchema.current(table, timeline);
    }
    return schema;
  }

  List<FileSlice> slices(String partition) {
    return slices.computeIfAbsent(partition, view::latestSlices);
  }

  List<FileSlice> allSlices() {
    if (partitions == null) {
      partitions = view.partitions();
    }
    return partitions.stream().flatMap(partition -> slices(partition).stream()).toList();
  }

  /** This basis if no write has completed since, and otherwise a new one. */
  Basis at(Timeline later) {
    return completed(later).equals(completed(timeline)) ? this : new Basis(table, later);
  }

  boolean has(FileSlice slice) {
    List<FileSlice> partition = slices(slice.group().partition());
    int place =
        Collections.binarySearch(
            partition, slice, Comparator.comparing(other -> other.group().fileId()));
    return place >= 0 && partition.get(place).asInput().equals(slice.asInput());
  }

  private static List<InstantTime> completed(Timeline timeline) {
    return timeline.completedWrites().stream().map(TimelineInstant::time).toList();
  }
}
