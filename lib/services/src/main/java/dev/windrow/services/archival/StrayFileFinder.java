package dev.windrow.services.archival;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.PartitionListings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the data files that Hudi would treat as live once an instant is archived. It remembers its
 * listings, so that the second search, under the lock, is brief. Not thread-safe.
 */
final class StrayFileFinder {
  /** A base file, or a log file that is named after its own deltacommit. */
  private record DataFile(String path, InstantTime instant, boolean isLog) {}

  private final Table table;
  private final PartitionListings partitions;
  private final Map<InstantTime, Optional<String>> replacedFile = new HashMap<>();
  private @Nullable List<DataFile> dataFiles;

  StrayFileFinder(Table table) {
    this.table = table;
    this.partitions = new PartitionListings(table.storage());
  }

  /** Only a replacecommit on the active timeline hides the groups that it replaced. */
  Optional<ArchivalHold> replacedFiles(Timeline timeline, InstantTime before) {
    Map<String, Map<String, String>> listings = new HashMap<>();
    for (TimelineInstant replace : timeline.with(Action.REPLACE_COMMIT)) {
      if (replace.isCompleted() && replace.time().isBefore(before)) {
        Optional<String> file =
            replacedFile.computeIfAbsent(
                replace.time(), time -> anyFileOf(timeline.metadata(replace).replaced(), listings));
        if (file.isPresent()) {
          return Optional.of(
              ArchivalHold.Kind.REPLACED_FILES.at(
                  replace.time(),
                  "files that the %s replaced still exist, such as %s, until a clean deletes them",
                  ArchivalHold.name(replace),
                  file.get()));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * The data files of the active timeline before a time that no commit lists, oldest first. The
   * list ends with the first that is not abandoned, since archival stops there.
   *
   * @param before no later than at the first call
   */
  List<ArchivalSnapshot.Stray> strays(Timeline timeline, InstantTime before) {
    Predicate<DataFile> isInRange =
        file -> file.instant.isBefore(before) && !timeline.isBeforeStart(file.instant);
    if (dataFiles == null) {
      dataFiles =
          partitions.findAllAndExpect().stream()
              .flatMap(partition -> dataFilesIn(partition).filter(isInRange))
              .toList();
    }
    Map<InstantTime, Set<String>> listed = new HashMap<>();
    List<DataFile> unlisted =
        dataFiles.stream()
            .filter(isInRange.and(file -> !isListed(file, timeline, listed)))
            .sorted(Comparator.comparing(DataFile::instant).thenComparing(DataFile::path))
            .toList();
    Map<InstantTime, Predicate<String>> abandoned = new HashMap<>();
    List<ArchivalSnapshot.Stray> strays = new ArrayList<>();
    for (DataFile file : unlisted) {
      boolean isAbandoned =
          abandoned
              .computeIfAbsent(file.instant, time -> abandonedBy(time, timeline))
              .test(file.path);
      strays.add(new ArchivalSnapshot.Stray(file.path, file.instant, isAbandoned));
      if (!isAbandoned) {
        break;
      }
    }
    return strays;
  }

  private static boolean isListed(
      DataFile file, Timeline timeline, Map<InstantTime, Set<String>> listed) {
    Optional<TimelineInstant> write = timeline.write(file.instant);
    if (write.isEmpty()) {
      return false;
    }
    List<WriteStat> stats = timeline.metadata(write.get()).writeStats();
    Set<String> names =
        listed.computeIfAbsent(
            file.instant, time -> stats.stream().map(WriteStat::fileName).collect(toSet()));
    // A write's stats do not name every log file, and an empty commit file names no file at all.
    return file.isLog || names.isEmpty() || names.contains(RelativePaths.name(file.path));
  }

  /** Tests for the paths that a write would have deleted itself, as a marker or rollback shows. */
  private Predicate<String> abandonedBy(InstantTime write, Timeline timeline) {
    if (timeline.write(write).isEmpty() && timeline.hasRollbackOf(write)) {
      return path -> true;
    }
    return Set.copyOf(new Markers(table.storage(), write).markedFiles())::contains;
  }

  private Stream<DataFile> dataFilesIn(String partition) {
    return namesIn(partition)
        .flatMap(name -> parse(RelativePaths.join(partition, name), name).stream());
  }

  private Optional<DataFile> parse(String path, String name) {
    Optional<DataFile> base =
        BaseFile.parse(name, 0).map(file -> new DataFile(path, file.instant(), false));
    return base.isPresent() || !table.version().namesLogsByOwnInstant()
        ? base
        : LogFile.parse(name, 0).map(log -> new DataFile(path, log.instant(), true));
  }

  /** Each partition is listed once, however many replacecommits name it. */
  private Optional<String> anyFileOf(
      List<FileGroupId> groups, Map<String, Map<String, String>> listings) {
    return groups.stream()
        .flatMap(
            group ->
                Stream.ofNullable(
                        listings
                            .computeIfAbsent(group.partition(), this::firstNamesByFileId)
                            .get(group.fileId()))
                    .map(group::pathOf))
        .min(Comparator.naturalOrder());
  }

  private Map<String, String> firstNamesByFileId(String partition) {
    Map<String, String> names = new HashMap<>();
    namesIn(partition)
        .sorted()
        .forEach(name -> fileIdOf(name).ifPresent(id -> names.putIfAbsent(id, name)));
    return names;
  }

  private static Optional<String> fileIdOf(String name) {
    return BaseFile.parse(name, 0)
        .map(BaseFile::fileId)
        .or(() -> LogFile.parseEither(name).map(LogFile::fileId));
  }

  private Stream<String> namesIn(String partition) {
    return partitions.take(partition).stream().map(StorageEntry::name);
  }
}
