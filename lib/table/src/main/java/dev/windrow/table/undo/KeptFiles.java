package dev.windrow.table.undo;

import static java.util.stream.Collectors.partitioningBy;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Checks that the files of the state without some writes all exist. A listing cannot tell: where a
 * file is gone, it shows an older version or no group at all. So this also asks the commits, the
 * plans and the cleans which files there have been.
 */
final class KeptFiles {
  private final Table table;
  private final Timeline timeline;
  private final Set<InstantTime> undone;
  private final Optional<InstantTime> firstActive;
  private final Set<InstantTime> archivedPastSavepoint;
  private final Set<String> stored = new HashSet<>();
  private final Map<FileGroupId, Set<DataFiles.Name>> known = new HashMap<>();

  /** The groups that undone writes changed or replaced. */
  private final Set<FileGroupId> touched = new HashSet<>();

  private final Set<FileGroupId> replaced = new HashSet<>();
  private final Set<String> cleaned = new HashSet<>();
  private final Map<String, TimelineInstant> pendingCleanOf = new HashMap<>();
  private final List<String> faults = new ArrayList<>();

  KeptFiles(Table table, Timeline timeline, Set<InstantTime> undone, DataFiles files) {
    this.table = table;
    this.timeline = timeline;
    this.undone = undone;
    this.firstActive = timeline.completedWrites().stream().findFirst().map(TimelineInstant::time);
    this.archivedPastSavepoint = archivedPastSavepoint();
    files.all().forEach(file -> stored.add(file.path()));
    stored.forEach(this::learnOf);
    Map<Boolean, List<TimelineInstant>> isUndone =
        timeline.completedWrites().stream()
            .collect(partitioningBy(write -> undone.contains(write.time())));
    timeline.fetchAhead(timeline.completedWrites());
    isUndone.getOrDefault(false, List.of()).forEach(this::learnFromKept);
    List<TimelineInstant> later = isUndone.getOrDefault(true, List.of());
    later.forEach(this::learnFromUndone);
    timeline.with(Action.CLEAN).forEach(this::learnFromClean);
    findLostVersions(later);
  }

  /** Whether the files with this instant in their names stay. */
  boolean isKept(InstantTime time) {
    return !undone.contains(time)
        && (timeline.write(time).isPresent()
            || firstActive.filter(time::isBefore).isPresent()
            || archivedPastSavepoint.contains(time));
  }

  /**
   * Hudi can archive the writes after a saved commit and leave that one active. Only the archive
   * tells them from writes that were undone, whose files a clean may still name.
   */
  private Set<InstantTime> archivedPastSavepoint() {
    Set<InstantTime> writes = new HashSet<>();
    if (firstActive.filter(timeline::isBeforeStart).isPresent()) {
      table
          .archive()
          .forEachFile(
              timeline::isBeforeStart,
              firstActive,
              (file, content) -> {
                if (file.state() == State.COMPLETED && file.action().writesData()) {
                  writes.add(file.time());
                }
              });
    }
    return writes;
  }

  /**
   * Says what is missing of the whole table.
   *
   * @param saved further files that must exist, unless they are those of undone writes
   * @param willRun whether a pending clean may yet delete its files
   */
  Optional<String> lossInTable(List<String> saved, Predicate<TimelineInstant> willRun) {
    return loss(
        Stream.concat(
            saved.stream()
                .filter(
                    path ->
                        DataFiles.Name.parse(path)
                            .filter(file -> isKept(file.instant()))
                            .isPresent()),
            // What a clean took from an unchanged group was replaced by a commit that is archived.
            known.keySet().stream()
                .flatMap(
                    group ->
                        latestSlice(group)
                            .filter(path -> touched.contains(group) || !cleaned.contains(path)))),
        willRun);
  }

  /** Says what is missing of the groups that the undone writes changed. */
  Optional<String> lossInTouchedGroups() {
    return loss(touched.stream().flatMap(this::latestSlice), clean -> true);
  }

  private Optional<String> loss(Stream<String> files, Predicate<TimelineInstant> willRun) {
    List<String> needed = files.distinct().sorted().toList();
    List<String> missing = needed.stream().filter(path -> !stored.contains(path)).toList();
    if (!missing.isEmpty()) {
      return Optional.of(
          "it needs %s that %s, such as %s"
              .formatted(
                  Numbers.count(missing.size(), "file"),
                  cleaned.contains(missing.get(0))
                      ? "a clean has deleted"
                      : "storage no longer has",
                  missing.get(0)));
    }
    return faults.stream()
        .sorted()
        .findFirst()
        .or(
            () ->
                needed.stream()
                    .flatMap(
                        path ->
                            Stream.ofNullable(pendingCleanOf.get(path))
                                .filter(willRun)
                                .map(
                                    clean ->
                                        "it needs %s, which the pending clean %s is to delete"
                                            .formatted(path, clean.time())))
                    .findFirst());
  }

  private Stream<String> latestSlice(FileGroupId group) {
    Set<DataFiles.Name> files =
        replaced.contains(group) ? Set.of() : known.getOrDefault(group, Set.of());
    Optional<InstantTime> start =
        files.stream()
            .filter(DataFiles.Name::isBase)
            .map(DataFiles.Name::instant)
            .max(Comparator.naturalOrder());
    return files.stream()
        .filter(file -> start.filter(sliceTimeOf(file)::isBefore).isEmpty())
        .map(DataFiles.Name::path);
  }

  /** A log that is named after its own write joins the slice in which that write completed. */
  private InstantTime sliceTimeOf(DataFiles.Name file) {
    return timeline
        .write(file.instant())
        .filter(write -> !file.isBase() && table.version().namesLogsByOwnInstant())
        .map(TimelineInstant::completionOrder)
        .orElse(file.instant());
  }

  private void learnOf(String path) {
    DataFiles.Name.parse(path)
        .filter(
            file ->
                isKept(file.instant()) && !(file.isBase() && timeline.isPending(file.instant())))
        .ifPresent(file -> known.computeIfAbsent(file.group(), first -> new HashSet<>()).add(file));
  }

  private void learnFromKept(TimelineInstant write) {
    CommitMetadata commit = timeline.metadata(write);
    replaced.addAll(commit.replaced());
    for (WriteStat stat : commit.writeStats()) {
      // An empty file matters only where it hides an older one.
      if (stat.isLog()
          ? stat.isLogWithRows()
          : stat.rows() > 0 || known.containsKey(stat.group())) {
        learnOf(stat.path());
        if (DataFiles.Name.parse(stat.path())
            .filter(file -> undone.contains(file.instant()))
            .isPresent()) {
          faults.add(
              "the write %s stays, but has rows in %s, which would go"
                  .formatted(write.time(), stat.path()));
        }
      }
    }
  }

  private void learnFromUndone(TimelineInstant write) {
    CommitMetadata commit = timeline.metadata(write);
    touched.addAll(commit.replaced());
    for (WriteStat stat : commit.writeStats()) {
      touched.add(stat.group());
      learnOf(stat.group().pathOf(RelativePaths.name(stat.lineage().previousFile())));
    }
    timeline.plan(write).stream()
        .flatMap(plan -> plan.inputs().stream())
        .flatMap(input -> input.paths().stream())
        .forEach(this::learnOf);
  }

  private void learnFromClean(TimelineInstant clean) {
    List<String> files =
        clean.isCompleted()
            ? timeline.decode(
                clean.file(),
                bytes ->
                    bytes.length == 0 ? List.<String>of() : CleanCodec.decodeDeletedFiles(bytes))
            : timeline.decode(
                clean.entries().get(0).file(),
                bytes ->
                    bytes.length == 0 ? List.<String>of() : CleanCodec.decodePlan(bytes).files());
    for (String path : files) {
      if (stored.contains(path)) {
        if (!clean.isCompleted()) {
          pendingCleanOf.put(path, clean);
        }
      } else {
        cleaned.add(path);
        if (DataFiles.Name.parse(path).filter(file -> touched.contains(file.group())).isPresent()) {
          learnOf(path);
        }
      }
    }
  }

  /** Finds versions whose commits are archived, and of which only an undone write still tells. */
  private void findLostVersions(List<TimelineInstant> later) {
    Set<FileGroupId> written = new HashSet<>();
    for (TimelineInstant write : later) {
      for (WriteStat stat : timeline.metadata(write).writeStats()) {
        written.add(stat.group());
        stat.lineage()
            .previous()
            .filter(
                previous -> !stat.isLog() && isKept(previous) && !replaced.contains(stat.group()))
            .filter(
                previous ->
                    known.getOrDefault(stat.group(), Set.of()).stream()
                        .allMatch(file -> file.instant().isBefore(previous)))
            .ifPresent(
                previous ->
                    faults.add(
                        "it needs version %s of the file group %s, which is gone"
                            .formatted(previous, stat.group())));
      }
    }
    later.stream()
        .flatMap(write -> timeline.replacedInputs(write.time()).stream())
        .filter(
            group ->
                !known.containsKey(group) && !written.contains(group) && !replaced.contains(group))
        .forEach(group -> faults.add("it needs the file group %s, which is gone".formatted(group)));
  }
}
