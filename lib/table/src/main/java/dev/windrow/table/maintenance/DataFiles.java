package dev.windrow.table.maintenance;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.Table;
import dev.windrow.table.log.LogBlockRollback;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.PartitionListings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One listing of a table's data files, by the instant in their names. */
public final class DataFiles {
  /** A base, log or change file. */
  public record Name(String path, FileGroupId group, InstantTime instant, boolean isBase) {
    public static Optional<Name> parse(String path) {
      String name = RelativePaths.name(path);
      Function<String, FileGroupId> group = id -> new FileGroupId(RelativePaths.parent(path), id);
      return BaseFile.parse(name, 0)
          .map(base -> new Name(path, group.apply(base.fileId()), base.instant(), true))
          .or(
              () ->
                  LogFile.parseEither(name)
                      .map(log -> new Name(path, group.apply(log.fileId()), log.instant(), false)));
    }
  }

  private final Table table;
  private final Map<InstantTime, List<Name>> byInstant;

  public DataFiles(Table table) {
    PartitionListings listings = new PartitionListings(table.storage());
    this.table = table;
    this.byInstant =
        listings.findAllAndExpect().stream()
            .flatMap(
                partition ->
                    listings.take(partition).stream()
                        .map(file -> RelativePaths.join(partition, file.name())))
            .sorted()
            .flatMap(path -> Name.parse(path).stream())
            .collect(groupingBy(Name::instant));
  }

  public Stream<Name> all() {
    return byInstant.values().stream().flatMap(List::stream);
  }

  /** The paths that go when this write is undone. */
  public List<String> namedAfter(InstantTime write) {
    return byInstant.getOrDefault(write, List.of()).stream().map(Name::path).toList();
  }

  /** The logs of version 6 that have blocks of this write, and are named after another. */
  public List<String> sharedLogsOf(TimelineInstant write, Timeline timeline) {
    if (table.version().namesLogsByOwnInstant()
        || write.action().completesAs() != Action.DELTA_COMMIT
        || write.state() == State.REQUESTED) {
      return List.of();
    }
    Storage storage = table.storage();
    Markers markers = new Markers(storage, write.time());
    Stream<String> logs;
    if (write.isCompleted()) {
      logs =
          timeline.metadata(write).writeStats().stream()
              .filter(WriteStat::isLog)
              .map(WriteStat::path);
    } else if (markers.exist()) {
      logs = LogBlockRollback.stored(storage, markers.markedSharedLogs()).stream();
    } else {
      logs =
          all()
              .map(Name::path)
              .filter(path -> LogBlockRollback.hasBlockOf(write.time(), storage, path));
    }
    return logs.filter(path -> !Markers.isNamedAfter(write.time(), path))
        .distinct()
        .sorted()
        .toList();
  }
}
