package dev.windrow.table.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of a file group's files make its latest slice, and which its older ones. */
final class LatestSliceResolver {
  /** What a listing shows of one group, committed or not. */
  record GroupFiles(List<BaseFile> bases, List<LogFile> logs) {}

  private final Table table;
  private final Timeline timeline;
  private final Map<InstantTime, Set<String>> namedByCommit = new HashMap<>();
  private final Map<InstantTime, InstantTime> archivedCompletions = new HashMap<>();
  private @Nullable InstantTime archiveReadFrom;
  private @Nullable Map<FileGroupId, List<WriteStat>> committedLogs;

  LatestSliceResolver(Table table, Timeline timeline) {
    this.table = table;
    this.timeline = timeline;
  }

  Optional<FileSlice> latestSlice(FileGroupId group, GroupFiles files) {
    if (files.bases.size() == 1 && files.logs.isEmpty()) {
      return sliceOfLoneFile(group, files.bases.get(0));
    }
    Optional<InstantTime> latest = baseInstant(files);
    if (latest.isEmpty()) {
      return Optional.empty();
    }
    InstantTime baseInstant = latest.get();
    List<BaseFile> candidates =
        files.bases.stream().filter(base -> base.instant().equals(baseInstant)).toList();
    List<BaseFile> listed = candidates.stream().filter(this::isListedByCommit).toList();
    Optional<BaseFile> base =
        (listed.isEmpty() ? candidates : listed)
            .stream().max(Comparator.comparing(BaseFile::writeToken));
    List<LogFile> logs =
        oldestFirst(files.logs).stream().filter(log -> belongs(log, baseInstant)).toList();
    return Optional.of(
        new FileSlice(
            group,
            baseInstant,
            base,
            logs,
            unfinishedWrite(files),
            base.flatMap(file -> doubt(file, listed.size()))
                .or(() -> missingLog(group, baseInstant, logs))));
  }

  /** Each committed slice's files by base instant. A log joins the newest slice it belongs to. */
  NavigableMap<InstantTime, GroupFiles> allSlices(GroupFiles files) {
    NavigableMap<InstantTime, GroupFiles> slices = new TreeMap<>();
    Function<InstantTime, GroupFiles> empty =
        time -> new GroupFiles(new ArrayList<>(), new ArrayList<>());
    for (BaseFile base : files.bases) {
      if (timeline.isCommitted(base.instant())) {
        slices.computeIfAbsent(base.instant(), empty).bases.add(base);
      }
    }
    for (LogFile log : oldestFirst(files.logs)) {
      InstantTime slice = slices.floorKey(latestSliceTime(log, slices));
      // On version 6 a log is named after its slice, also where that has no base file.
      boolean namesSlice =
          !table.version().namesLogsByOwnInstant() && timeline.isCommitted(log.instant());
      if (slice != null && !namesSlice && belongs(log, slice)) {
        slices.computeIfAbsent(slice, empty).logs.add(log);
      } else if (timeline.isCommitted(log.instant())) {
        slices.computeIfAbsent(log.instant(), empty).logs.add(log);
      }
    }
    return slices;
  }

  /** No slice that begins after this time can have the log. */
  private InstantTime latestSliceTime(LogFile log, NavigableMap<InstantTime, GroupFiles> slices) {
    InstantTime instant = log.instant();
    return table.version().namesLogsByOwnInstant()
            && timeline.isCommitted(instant)
            && slices.higherKey(instant) != null
        ? Collections.max(List.of(instant, completion(instant)))
        : instant;
  }

  /** In this order the archive is read once for a group, and not once for each of its logs. */
  private static List<LogFile> oldestFirst(List<LogFile> logs) {
    return logs.stream().sorted(LogFile.ORDER).toList();
  }

  /** A shortcut for the commonest file group, which has one base file and no logs. */
  private Optional<FileSlice> sliceOfLoneFile(FileGroupId group, BaseFile base) {
    if (!timeline.isCommitted(base.instant())) {
      return Optional.empty();
    }
    return Optional.of(
        new FileSlice(
            group,
            base.instant(),
            Optional.of(base),
            List.of(),
            Optional.empty(),
            doubt(base, isListedByCommit(base) ? 1 : 0)
                .or(() -> missingLog(group, base.instant(), List.of()))));
  }

  private Optional<InstantTime> baseInstant(GroupFiles files) {
    Stream<InstantTime> bases =
        files.bases.stream().map(BaseFile::instant).filter(timeline::isCommitted);
    Stream<InstantTime> logs =
        files.logs.stream().map(LogFile::instant).filter(timeline::isCommitted);
    Comparator<InstantTime> order = Comparator.naturalOrder();
    return table.version().namesLogsByOwnInstant()
        ? bases.max(order).or(() -> logs.min(order))
        : Stream.concat(bases, logs).max(order);
  }

  private boolean belongs(LogFile log, InstantTime baseInstant) {
    InstantTime instant = log.instant();
    if (table.version().namesLogsByOwnInstant()) {
      // A deltacommit that began before a compaction and ended after it joins the new slice.
      return timeline.isCommitted(instant)
          && (!instant.isBefore(baseInstant) || !completion(instant).isBefore(baseInstant));
    }
    // Version 6 names logs after a pending compaction, and readers merge them with this slice.
    return instant.equals(baseInstant)
        || (instant.isAfter(baseInstant)
            && (timeline.hides(instant)
                || timeline.write(instant).filter(Timeline::isCompaction).isPresent()));
  }

  private InstantTime completion(InstantTime deltacommit) {
    return timeline
        .write(deltacommit)
        .map(TimelineInstant::completionOrder)
        .orElseGet(() -> archivedCompletion(deltacommit));
  }

  /** Reads the archive only as far back as the logs that the cleaner has left. */
  private InstantTime archivedCompletion(InstantTime deltacommit) {
    InstantTime known = archiveReadFrom;
    if (known == null || deltacommit.isBefore(known)) {
      table
          .archive()
          .forEachFile(
              time -> known == null || time.isBefore(known),
              Optional.of(deltacommit),
              (file, bytes) ->
                  file.completion()
                      .filter(at -> file.action().writesData())
                      .ifPresent(at -> archivedCompletions.put(file.time(), at)));
      archiveReadFrom = deltacommit;
    }
    return archivedCompletions.getOrDefault(deltacommit, deltacommit);
  }

  private Optional<InstantTime> unfinishedWrite(GroupFiles files) {
    return Stream.concat(
            files.bases.stream().map(BaseFile::instant), files.logs.stream().map(LogFile::instant))
        .filter(timeline::isPending)
        .findFirst();
  }

  /** Finds a lost committed log. The slice would show old rows, which a rewrite makes final. */
  private Optional<String> missingLog(
      FileGroupId group, InstantTime baseInstant, List<LogFile> logs) {
    if (committedLogs == null) {
      committedLogs =
          timeline.with(Action.DELTA_COMMIT).stream()
              .filter(TimelineInstant::isCompleted)
              .flatMap(write -> timeline.metadata(write).writeStats().stream())
              .filter(WriteStat::isLogWithRows)
              .collect(groupingBy(WriteStat::group));
    }
    if (committedLogs.isEmpty()) {
      return Optional.empty();
    }
    Set<String> listed = logs.stream().map(LogFile::name).collect(toSet());
    return committedLogs.getOrDefault(group, List.of()).stream()
        .flatMap(stat -> LogFile.parse(stat.fileName(), 0).stream())
        .filter(log -> !listed.contains(log.name()) && belongs(log, baseInstant))
        .findFirst()
        .map(log -> "the committed log %s is missing".formatted(group.pathOf(log.name())));
  }

  /** Whether the file's commit lists it. An archived commit is taken on trust, as Hudi does. */
  boolean isListedByCommit(BaseFile base) {
    return timeline
        .write(base.instant())
        .map(commit -> namedByCommit.computeIfAbsent(commit.time(), time -> namesIn(commit)))
        .map(names -> names.contains(base.name()))
        .orElse(true);
  }

  private Set<String> namesIn(TimelineInstant commit) {
    return timeline.metadata(commit).writeStats().stream()
        .map(WriteStat::fileName)
        .collect(toSet());
  }

  /** The metadata table hides a retried task's stray file, but a rewrite would expose its rows. */
  private static Optional<String> doubt(BaseFile base, int listedFiles) {
    return switch (listedFiles) {
      case 0 -> Optional.of("commit %s does not list %s".formatted(base.instant(), base.name()));
      case 1 -> Optional.empty();
      default -> Optional.of("%s has a twin of the same instant".formatted(base.name()));
    };
  }
}
