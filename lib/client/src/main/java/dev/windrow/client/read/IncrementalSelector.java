package dev.windrow.client.read;

import static java.util.stream.Collectors.toSet;

import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Selects the files and rows that a range of commits added or updated. */
record IncrementalSelector(Table table, Timeline timeline, Predicate<String> partitions) {

  /** How long before a plain checkpoint an archived commit may have begun and still be found. */
  private static final Duration LONGEST_WRITE = Duration.ofDays(1);

  FileSelection between(Checkpoint since, Optional<Checkpoint> until) {
    if (!table.properties().populatesMetaFields()) {
      throw new WindrowException(
          "Cannot read the changes of %s: its rows record no commit time (hoodie.populate.meta.fields=false)."
              .formatted(table.location()));
    }
    CompletedWrites history = CompletedWrites.of(table, timeline, archivedFrom(since));
    Predicate<CompletedWrites.Entry> isNew = history.after(since);
    Predicate<CompletedWrites.Entry> isLate = until.map(history::after).orElse(entry -> false);
    List<CompletedWrites.Entry> range =
        history.entries().stream().filter(isNew.and(isLate.negate())).toList();
    if (range.isEmpty()) {
      return new FileSelection(timeline, List.of(), Optional.empty(), since);
    }
    Timeline visible =
        timeline.without(timesOf(history.entries().stream().filter(isLate))::contains);
    FileSystemView view = new FileSystemView(table, visible);
    Set<InstantTime> changing =
        timesOf(range.stream().filter(entry -> !entry.metadata().get().isService()));
    Map<FileGroupId, WriteStat> changed = changedGroups(range, changing);
    InstantTime oldestKnown = Collections.min(timesOf(history.entries().stream()));
    // Before the oldest known commit there may be others, whose archive has been removed.
    boolean reachesBack =
        since.time().isBefore(oldestKnown)
            && range.size() == history.entries().stream().filter(isLate.negate()).count();
    List<FileSlice> slices =
        view
            .latestSlicesIn(
                reachesBack
                    ? view.partitions().stream().filter(partitions).toList()
                    : changed.keySet().stream()
                        .map(FileGroupId::partition)
                        .distinct()
                        .sorted()
                        .toList())
            .stream()
            .filter(
                slice ->
                    changed.containsKey(slice.group())
                        || (reachesBack
                            && (slice.hasLogFiles() || slice.baseInstant().isAfter(since.time()))))
            .toList();
    requireNotCleaned(since, history, range, changing, changed);
    Predicate<InstantTime> isWanted =
        time ->
            changing.contains(time)
                || (reachesBack && time.isAfter(since.time()) && time.isBefore(oldestKnown));
    return new FileSelection(
        visible,
        slices,
        Optional.of(text -> InstantTime.isValid(text) && isWanted.test(new InstantTime(text))),
        history.checkpoint(isNew.and(isLate).negate(), timeline));
  }

  private Optional<InstantTime> archivedFrom(Checkpoint since) {
    InstantTime earliest = since.earliest();
    if (table.version().recordsCompletionTimes()) {
      return earliest
          .toDateTime()
          .map(time -> InstantTime.of(time.minus(LONGEST_WRITE)))
          .or(() -> Optional.of(earliest));
    }
    // A saved commit stays on the timeline when archival passes it.
    return Optional.of(earliest)
        .filter(time -> timeline.write(time).isEmpty() || timeline.isBeforeStart(time));
  }

  /**
   * Returns the last file of each group that may hold a changed row. Clustering moves such rows to
   * new groups, whose next versions would otherwise give them a second time.
   */
  private Map<FileGroupId, WriteStat> changedGroups(
      List<CompletedWrites.Entry> range, Set<InstantTime> changing) {
    Map<FileGroupId, WriteStat> changed = new HashMap<>();
    for (CompletedWrites.Entry entry : range) {
      CommitMetadata commit = entry.metadata().get();
      Set<String> moved =
          commit.replaced().stream()
              .filter(changed::containsKey)
              .map(FileGroupId::partition)
              .collect(toSet());
      commit.replaced().forEach(changed::remove);
      for (WriteStat stat : commit.writeStats()) {
        String partition = stat.group().partition();
        if (partitions.test(partition)
            && (changing.contains(entry.time())
                || moved.contains(partition)
                || changed.containsKey(stat.group()))) {
          changed.put(stat.group(), stat);
        }
      }
    }
    return changed;
  }

  private void requireNotCleaned(
      Checkpoint since,
      CompletedWrites history,
      List<CompletedWrites.Entry> range,
      Set<InstantTime> changing,
      Map<FileGroupId, WriteStat> changed) {
    ExistingFiles stored = new ExistingFiles(table.storage());
    boolean needsEveryVersion = !table.settings().get(ClientSettings.READS_PAST_CLEANING);
    Predicate<CompletedWrites.Entry> isCleaned =
        entry ->
            filesOf(entry)
                .filter(
                    stat ->
                        (needsEveryVersion && changing.contains(entry.time()))
                            || stat.equals(changed.get(stat.group())))
                .anyMatch(stat -> !stored.has(stat));
    if (range.stream().anyMatch(isCleaned)) {
      CompletedWrites.Entry lastCleaned =
          history.entries().stream()
              .filter(entry -> !filesOf(entry).allMatch(stored::has))
              .reduce((earlier, later) -> later)
              .orElseThrow();
      throw new WindrowException(
          "Cannot read the changes of %s since %s: files of that range have been cleaned away. The earliest usable instant is %s.%s"
              .formatted(
                  table.location(),
                  since,
                  lastCleaned.time(),
                  changed.values().stream().allMatch(stored::has)
                      ? " With %s=true this range still gives the last state of every changed row."
                          .formatted(ClientSettings.READS_PAST_CLEANING.key())
                      : ""));
    }
  }

  private Stream<WriteStat> filesOf(CompletedWrites.Entry entry) {
    return entry.metadata().get().writeStats().stream()
        .filter(stat -> partitions.test(stat.group().partition()) && !stat.fileName().isEmpty());
  }

  private static Set<InstantTime> timesOf(Stream<CompletedWrites.Entry> entries) {
    return entries.map(CompletedWrites.Entry::time).collect(toSet());
  }
}
