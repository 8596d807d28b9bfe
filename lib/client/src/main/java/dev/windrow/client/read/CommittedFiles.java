package dev.windrow.client.read;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the live files that the active commits list with those that a listing has shown. A
 * listing alone cannot tell that a file is lost: its group is absent, or has an older version.
 */
public final class CommittedFiles {
  public static final Setting<Boolean> ALLOWS_MISSING =
      Setting.flag(
          "windrow.read.allow.missing.files",
          "false",
          "Whether a read gives what is left, with a warning, when a live file is missing.");

  /** A file that a commit lists, with the instant in its name. */
  private record Listed(TimelineInstant commit, WriteStat stat, InstantTime named) {
    FileMismatch storedWith(OptionalLong bytes) {
      return new FileMismatch(stat.path(), commit.time(), stat.bytes(), bytes);
    }
  }

  private final Table table;
  private final Timeline timeline;
  private @Nullable Set<String> cleaned;
  private @Nullable Map<FileGroupId, List<Listed>> laterBases;

  public CommittedFiles(Table table, Timeline timeline) {
    this.table = table;
    this.timeline = timeline;
  }

  /**
   * Whether a clean, rollback or restore between two readings of a timeline may have spoilt a
   * listing.
   */
  public static boolean mayHaveChanged(Timeline before, Timeline after) {
    return !deletions(before).containsAll(deletions(after))
        || !before.completedWrites().stream()
            .map(TimelineInstant::time)
            .allMatch(after::isCommitted);
  }

  private static Set<InstantTime> deletions(Timeline timeline) {
    return Stream.of(Action.CLEAN, Action.ROLLBACK, Action.RESTORE)
        .flatMap(action -> timeline.with(action).stream())
        .map(TimelineInstant::time)
        .collect(toSet());
  }

  /** Compares some partitions, all of whose latest slices are given. The result is by path. */
  public List<FileMismatch> compare(Predicate<String> partitions, List<FileSlice> slices) {
    Map<FileGroupId, List<Listed>> listed =
        listed(stat -> partitions.test(stat.group().partition()));
    Map<FileGroupId, FileSlice> found =
        slices.stream()
            .filter(slice -> listed.containsKey(slice.group()))
            .collect(toMap(FileSlice::group, slice -> slice));
    List<FileMismatch> mismatches = new ArrayList<>();
    listed.forEach(
        (group, files) -> {
          FileSlice slice = found.get(group);
          Stream<FileMismatch> own =
              slice == null
                  ? ofAbsentGroup(files)
                  : Stream.concat(ofBaseFile(slice, files).stream(), ofLogs(slice, files));
          own.forEach(mismatches::add);
        });
    Set<String> seen = new HashSet<>();
    return mismatches.stream()
        .filter(file -> seen.add(file.path()))
        .sorted(Comparator.comparing(FileMismatch::path))
        .toList();
  }

  /**
   * The same slices, with those whose base file is missing marked as not to be rewritten. A rewrite
   * of the older version or the logs that are left would make the loss final.
   */
  public List<FileSlice> markIncomplete(List<FileSlice> slices) {
    if (laterBases == null) {
      boolean hasLogs = table.properties().isMergeOnRead();
      laterBases =
          listed(stat -> !stat.isLog() && (hasLogs || stat.lineage().previous().isPresent()));
    }
    Map<FileGroupId, List<Listed>> bases = laterBases;
    return bases.isEmpty()
        ? slices
        : slices.stream()
            .map(
                slice ->
                    ofBaseFile(slice, bases.getOrDefault(slice.group(), List.of()))
                        .filter(FileMismatch::isMissing)
                        .map(
                            file ->
                                slice.doubted(
                                    "the committed file %s is missing".formatted(file.path())))
                        .orElse(slice))
            .toList();
  }

  private Map<FileGroupId, List<Listed>> listed(Predicate<WriteStat> isWanted) {
    Map<FileGroupId, List<Listed>> listed = new HashMap<>();
    List<FileGroupId> replaced = new ArrayList<>();
    for (TimelineInstant commit : timeline.completedWrites()) {
      // What became of a savepoint's files is in commits that have been archived.
      if (timeline.isBeforeStart(commit.time())) {
        continue;
      }
      CommitMetadata metadata = timeline.metadata(commit);
      replaced.addAll(metadata.replaced());
      for (WriteStat stat : metadata.writeStats()) {
        String partition = stat.group().partition();
        if (isWanted.test(stat)) {
          BiConsumer<String, InstantTime> add =
              (fileId, named) ->
                  listed
                      .computeIfAbsent(
                          new FileGroupId(partition, fileId), first -> new ArrayList<>())
                      .add(new Listed(commit, stat, named));
          if (stat.isLogWithRows()) {
            LogFile.parse(stat.fileName(), 0)
                .ifPresent(log -> add.accept(log.fileId(), log.instant()));
          } else {
            BaseFile.parse(stat.fileName(), 0)
                .ifPresent(base -> add.accept(base.fileId(), base.instant()));
          }
        }
      }
    }
    replaced.forEach(listed::remove);
    return listed;
  }

  /** A group that an archived commit replaced has been cleaned, and an empty one held no row. */
  private Stream<FileMismatch> ofAbsentGroup(List<Listed> files) {
    Optional<Listed> base = latestBase(files);
    return Stream.concat(
            base.filter(file -> file.stat().rows() > 0).stream(),
            logsFrom(base.map(Listed::named), files).filter(this::isVisible))
        .filter(file -> !wasCleaned(file.stat().path()))
        .map(file -> file.storedWith(OptionalLong.empty()));
  }

  /**
   * A dual write also logs its rows to the new buckets of a resize, under that plan's time. Readers
   * pass over those logs until the plan completes, and find the rows in the old bucket.
   */
  private boolean isVisible(Listed log) {
    return timeline.isCommitted(log.named())
        || timeline.write(log.named()).filter(Timeline::isCompaction).isPresent();
  }

  private Optional<FileMismatch> ofBaseFile(FileSlice slice, List<Listed> files) {
    return latestBase(files)
        .filter(base -> startOf(slice).filter(base.named()::isBefore).isEmpty())
        .flatMap(
            base -> {
              BaseFile stored =
                  slice.baseFile().filter(file -> file.instant().equals(base.named())).orElse(null);
              if (stored == null) {
                return Optional.of(base.storedWith(OptionalLong.empty()));
              }
              // Flink lists a file once for each time that it grew, and some writers give no size.
              List<Listed> own =
                  files.stream()
                      .filter(file -> file.stat().fileName().equals(stored.name()))
                      .toList();
              return own.stream()
                      .anyMatch(
                          file -> file.stat().bytes() <= 0 || file.stat().bytes() == stored.bytes())
                  ? Optional.empty()
                  : own.stream()
                      .findFirst()
                      .map(file -> file.storedWith(OptionalLong.of(stored.bytes())));
            });
  }

  /** A log may have been appended to since its commit, so only one that is too short counts. */
  private Stream<FileMismatch> ofLogs(FileSlice slice, List<Listed> files) {
    Optional<InstantTime> start =
        Stream.concat(startOf(slice).stream(), latestBase(files).map(Listed::named).stream())
            .max(Comparator.naturalOrder());
    Map<String, Long> sizes =
        slice.logFiles().stream().collect(toMap(LogFile::name, LogFile::bytes));
    boolean mayLackLogs = slice.doubt().isPresent() || startOf(slice).isEmpty();
    return logsFrom(start, files)
        .flatMap(
            log -> {
              Long bytes = sizes.get(log.stat().fileName());
              boolean differs = bytes == null ? mayLackLogs : bytes < log.stat().bytes();
              return differs
                  ? Stream.of(
                      log.storedWith(bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes)))
                  : Stream.empty();
            });
  }

  /** When a slice began. Logs that are named by their own instants do not tell. */
  private Optional<InstantTime> startOf(FileSlice slice) {
    return Optional.of(slice.baseInstant())
        .filter(time -> slice.baseFile().isPresent() || !table.version().namesLogsByOwnInstant());
  }

  private Stream<Listed> logsFrom(Optional<InstantTime> start, List<Listed> files) {
    boolean goesByCompletion = table.version().namesLogsByOwnInstant();
    return files.stream()
        .filter(file -> file.stat().isLog())
        .filter(
            log ->
                start
                    .filter(
                        (goesByCompletion ? log.commit().completionOrder() : log.named())::isBefore)
                    .isEmpty());
  }

  private static Optional<Listed> latestBase(List<Listed> files) {
    return files.stream()
        .filter(file -> !file.stat().isLog())
        .max(Comparator.comparing(Listed::named));
  }

  private boolean wasCleaned(String path) {
    if (cleaned == null) {
      cleaned =
          timeline.with(Action.CLEAN).stream()
              .flatMap(clean -> clean.file(State.REQUESTED).stream())
              .flatMap(
                  file ->
                      timeline
                          .decode(
                              file,
                              bytes ->
                                  bytes.length == 0
                                      ? List.<String>of()
                                      : CleanCodec.decodePlan(bytes).files())
                          .stream())
              .collect(toSet());
    }
    return cleaned.contains(path);
  }
}
