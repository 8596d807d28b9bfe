package dev.windrow.services.archival;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Everything that the choice of what to archive depends on. Only {@link #read} touches storage.
 *
 * @param keepFrom how far archival would go if nothing held it
 * @param strays the data files that no commit lists, oldest first
 */
record ArchivalSnapshot(
    List<TimelineInstant> instants,
    InstantTime keepFrom,
    List<ArchivalHold> holds,
    List<Stray> strays) {

  /** A stray is abandoned if a marker or a rollback shows that its writer would have deleted it. */
  record Stray(String path, InstantTime instant, boolean isAbandoned) {}

  /** The instants to archive, the strays to delete first, and the first write that stays. */
  record Selection(
      List<TimelineInstant> instants,
      List<String> strays,
      InstantTime start,
      Optional<ArchivalHold> hold) {}

  /** Lists data files only as far as the holds found before let archival go. */
  static ArchivalSnapshot read(
      Table table, Timeline timeline, StrayFileFinder files, InstantTime keepFrom) {
    List<ArchivalHold> holds = new ArrayList<>(TimelineHolds.read(table, timeline).holds());
    timeline
        .pendingMaintenance()
        .filter(other -> timeline.undoNotes(other).isPresent())
        .ifPresent(
            undo ->
                holds.add(
                    ArchivalHold.Kind.PENDING_INSTANT.at(
                        timeline.instants().get(0).time(),
                        "the %s is still pending",
                        ArchivalHold.name(undo))));
    holds.addAll(WriterStateHolds.read(table, timeline).holds());
    holds.addAll(WriterStateHolds.ofSavepoints(table, timeline));
    CompactionTriggerHold.read(table, timeline).ifPresent(holds::add);
    Supplier<Selection> soFar =
        () -> new ArchivalSnapshot(timeline.instants(), keepFrom, holds, List.of()).select();
    InstantTime limit = soFar.get().hold().map(ArchivalHold::keepFrom).orElse(keepFrom);
    files.replacedFiles(timeline, limit).ifPresent(holds::add);
    Selection most = soFar.get();
    List<Stray> strays =
        most.instants().isEmpty() ? List.of() : files.strays(timeline, most.start());
    return new ArchivalSnapshot(timeline.instants(), keepFrom, holds, strays);
  }

  /** Chooses the oldest instants, up to the earliest hold or the first stray that must stay. */
  Selection select() {
    Optional<ArchivalHold> hold =
        holds.stream()
            .min(ArchivalHold.EARLIEST_FIRST)
            .filter(first -> first.keepFrom().isBefore(keepFrom))
            .filter(first -> !upTo(instants, first.keepFrom()).equals(upTo(instants, keepFrom)));
    InstantTime limit = hold.map(ArchivalHold::keepFrom).orElse(keepFrom);
    InstantTime start =
        writeTimes(instants).filter(time -> !time.isBefore(limit)).findFirst().orElse(limit);
    List<String> abandoned =
        strays.stream().takeWhile(Stray::isAbandoned).map(Stray::path).toList();
    if (abandoned.size() < strays.size()) {
      hold = Optional.of(holdFor(strays.get(abandoned.size())));
      start = hold.get().keepFrom();
    }
    List<TimelineInstant> archived = upTo(instants, start);
    return new Selection(archived, archived.isEmpty() ? List.of() : abandoned, start, hold);
  }

  /**
   * The completed writes before a time, with the cleans and rollbacks before the last of them. On
   * version 6 the last clean stays, since Hudi 0.15 uses it to refuse time travel to deleted files.
   * On later versions it goes, since Hudi 1.x would take it for the start of the timeline.
   */
  static List<TimelineInstant> upTo(List<TimelineInstant> instants, InstantTime keepFrom) {
    Optional<InstantTime> last =
        writeTimes(instants).filter(keepFrom::isAfter).max(Comparator.naturalOrder());
    Optional<TimelineInstant> stays =
        instants.stream()
            .filter(instant -> instant.action() == Action.CLEAN && instant.isCompleted())
            .reduce((earlier, later) -> later)
            .filter(clean -> clean.file().completion().isEmpty());
    return instants.stream()
        .filter(instant -> instant.isCompleted() && stays.filter(instant::equals).isEmpty())
        .filter(instant -> last.filter(time -> !instant.time().isAfter(time)).isPresent())
        .filter(
            instant ->
                instant.action().writesData()
                    || instant.action() == Action.CLEAN
                    || instant.action() == Action.ROLLBACK)
        .toList();
  }

  private ArchivalHold holdFor(Stray stray) {
    return ArchivalHold.Kind.STRAY_FILE.at(
        writeTimes(instants)
            .filter(write -> !write.isAfter(stray.instant()))
            .max(Comparator.naturalOrder())
            .orElse(stray.instant()),
        "no commit lists %s, whose rows would then count, until it is moved out of the table",
        stray.path());
  }

  static Stream<InstantTime> writeTimes(List<TimelineInstant> instants) {
    return instants.stream()
        .filter(instant -> instant.isCompleted() && instant.action().writesData())
        .map(TimelineInstant::time);
  }
}
