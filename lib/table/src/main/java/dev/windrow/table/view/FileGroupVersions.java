package dev.windrow.table.view;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Every committed slice that storage holds of one file group.
 *
 * @param versions newest first
 * @param strays files of no slice and of no pending instant
 * @param hasPendingFiles whether a pending instant has put a file into the group
 */
public record FileGroupVersions(
    FileGroupId group, List<Version> versions, List<DataFile> strays, boolean hasPendingFiles) {
  /** A base or log file, by its path in the table. */
  public record DataFile(String path, long bytes) {}

  /**
   * One slice, with its change files and any duplicate base files that retried tasks left. It is
   * doubted if its commit does not list its base file, so that only some readers see it.
   */
  public record Version(InstantTime baseInstant, List<DataFile> files, boolean isDoubted) {}

  /** Lists one partition. Replaced groups are among the result. */
  public static Function<String, List<FileGroupVersions>> lister(
      Table table, Timeline timeline, PartitionListings listings) {
    timeline.fetchAhead(timeline.completedWrites());
    LatestSliceResolver resolver = new LatestSliceResolver(table, timeline);
    return partition -> {
      List<FileGroupVersions> groups = new ArrayList<>();
      PartitionFiles listed = FileSystemView.list(table, listings, partition);
      listed.forEachGroup(
          (fileId, files) ->
              groups.add(
                  of(
                      new FileGroupId(partition, fileId),
                      files,
                      listed.changeFilesOf(fileId),
                      resolver,
                      timeline)));
      return groups;
    };
  }

  /** How many of the newest versions it takes to include this many that are not doubted. */
  public int depthOf(int undoubtedVersions) {
    int depth = 0;
    for (int found = 0; found < undoubtedVersions && depth < versions.size(); depth++) {
      found += versions.get(depth).isDoubted() ? 0 : 1;
    }
    return depth;
  }

  private static FileGroupVersions of(
      FileGroupId group,
      LatestSliceResolver.GroupFiles files,
      List<LogFile> changeFiles,
      LatestSliceResolver resolver,
      Timeline timeline) {
    Set<BaseFile> bases = new LinkedHashSet<>(files.bases());
    Set<LogFile> logs = new LinkedHashSet<>(files.logs());
    logs.addAll(changeFiles);
    List<Version> versions = new ArrayList<>();
    resolver
        .allSlices(files)
        .descendingMap()
        .forEach(
            (baseInstant, own) -> {
              changeFiles.stream()
                  .filter(file -> file.instant().equals(baseInstant))
                  .forEach(own.logs()::add);
              boolean isDoubted =
                  !own.bases().isEmpty()
                      && own.bases().stream().noneMatch(resolver::isListedByCommit);
              versions.add(
                  new Version(baseInstant, dataFiles(group, own.bases(), own.logs()), isDoubted));
              own.bases().forEach(bases::remove);
              own.logs().forEach(logs::remove);
            });
    boolean hasPendingBases = bases.removeIf(base -> timeline.isPending(base.instant()));
    boolean hasPendingLogs = logs.removeIf(log -> timeline.isPending(log.instant()));
    return new FileGroupVersions(
        group, versions, dataFiles(group, bases, logs), hasPendingBases || hasPendingLogs);
  }

  /** Lists logs first, which is the order in which a clean must delete them. */
  private static List<DataFile> dataFiles(
      FileGroupId group, Collection<BaseFile> bases, Collection<LogFile> logs) {
    return Stream.concat(
            logs.stream().map(log -> new DataFile(group.pathOf(log.name()), log.bytes())),
            bases.stream().map(base -> new DataFile(group.pathOf(base.name()), base.bytes())))
        .toList();
  }
}
