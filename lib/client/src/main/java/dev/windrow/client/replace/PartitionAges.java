package dev.windrow.client.replace;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.Partitions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells which partitions are older than a cutoff. It goes by the commits since then, active or
 * archived, because a clustering or a compaction gives old rows a file of a new time.
 */
final class PartitionAges {
  private final Table table;
  private final InstantTime cutoff;
  private final Set<String> written = new HashSet<>();
  private final Set<String> dropped = new HashSet<>();
  private final Set<String> partitionsWithRewrittenOldFiles = new HashSet<>();
  private final Set<FileGroupId> newBaseFiles = new HashSet<>();
  private final Map<String, List<FileGroupId>> replaced = new HashMap<>();
  private final Set<InstantTime> services = new HashSet<>();

  /**
   * False if the archive has lost its older part, so that commits since the cutoff may be missing.
   */
  private boolean reachesCutoff;

  PartitionAges(Table table, Timeline timeline, InstantTime cutoff) {
    this.table = table;
    this.cutoff = cutoff;
    timeline.completedWrites().stream()
        .filter(write -> isYoung(write.time()))
        .forEach(write -> add(write.time(), timeline.metadata(write)));
    reachesCutoff = !timeline.isBeforeStart(cutoff);
    if (!reachesCutoff) {
      LaterChanges.forEachArchived(
          table,
          time -> {
            reachesCutoff |= !isYoung(time);
            return isYoung(time);
          },
          Optional.empty(),
          this::add);
    }
  }

  /**
   * A folder outlives a drop or a rollback, so an old one counts only if it has had files since
   * before the cutoff. One that does not say when it was made is at least as old as its last write.
   */
  boolean wasCreatedBefore(String partition, List<FileSlice> slices) {
    return Partitions.createdBy(table.storage(), partition)
        .filter(time -> time.toDateTime().isPresent())
        .map(
            time ->
                !isYoung(time)
                    && !dropped.contains(partition)
                    && hadFilesAtCutoff(partition, slices))
        .orElseGet(() -> wasLastWrittenBefore(partition, slices));
  }

  boolean wasLastWrittenBefore(String partition, List<FileSlice> slices) {
    return !written.contains(partition) && slices.stream().allMatch(this::hasOnlyOldRows);
  }

  /**
   * A file from before the cutoff is still current, or a later commit has rewritten or replaced it.
   */
  private boolean hadFilesAtCutoff(String partition, List<FileSlice> slices) {
    return slices.stream().anyMatch(slice -> !isYoung(slice.baseInstant()))
        || partitionsWithRewrittenOldFiles.contains(partition)
        || !newBaseFiles.containsAll(replaced.getOrDefault(partition, List.of()));
  }

  /** A young file counts as a write, unless the commits prove that it holds only old rows. */
  private boolean hasOnlyOldRows(FileSlice slice) {
    boolean hidesTimes = slice.hasLogFiles() && !table.version().namesLogsByOwnInstant();
    Stream<InstantTime> young =
        Stream.concat(
                Stream.of(slice.baseInstant()), slice.logFiles().stream().map(LogFile::instant))
            .filter(this::isYoung);
    return reachesCutoff
        ? young.allMatch(services::contains)
        : !hidesTimes && young.findAny().isEmpty();
  }

  private void add(InstantTime time, CommitMetadata commit) {
    Set<String> partitions = new HashSet<>();
    for (WriteStat stat : commit.writeStats()) {
      partitions.add(stat.group().partition());
      if (stat.lineage().previous().filter(before -> !isYoung(before)).isPresent()) {
        partitionsWithRewrittenOldFiles.add(stat.group().partition());
      } else if (!stat.isLog()) {
        newBaseFiles.add(stat.group());
      }
    }
    commit
        .replaced()
        .forEach(
            group ->
                replaced.computeIfAbsent(group.partition(), first -> new ArrayList<>()).add(group));
    if (commit.isService()) {
      services.add(time);
    } else {
      written.addAll(partitions);
      // An overwrite of the table drops the partitions that it gives no rows.
      commit.replaced().stream()
          .map(FileGroupId::partition)
          .filter(path -> !partitions.contains(path))
          .forEach(dropped::add);
    }
  }

  private boolean isYoung(InstantTime time) {
    return !time.isBefore(cutoff);
  }
}
