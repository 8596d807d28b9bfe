package dev.windrow.table.undo;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.maintenance.CompletedRollback;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.RestorePlan;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.view.LogFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decides what a restore removes, and whether it is safe. It only reads. */
record RestorePlanner(Table table, Timeline timeline, InstantTime savepoint, UndoChecks checks) {
  UndoPlan plan() {
    TimelineInstant saved = savedCommit();
    Optional<RestorePlan> begun = begunPlan();
    LaterWrites later = new LaterWrites(table, saved);
    Set<InstantTime> undone = later.on(timeline);
    List<InstantTime> keptPlans = compactionsWithKeptLogs(undone);
    keptPlans.forEach(undone::remove);
    Map<InstantTime, String> removed = removedWrites(begun);
    undone.addAll(removed.keySet());

    DataFiles files = new DataFiles(table);
    List<UndoPlan.Step> steps = steps(undone, removed, keptPlans, files);
    Map<String, Long> offsets = Map.of();
    if (!steps.isEmpty() || begun.isPresent()) {
      requireNobodyAtWork(begun.map(RestorePlan::writes).orElse(Map.of()).keySet());
      requireNoLaterSavepoint(undone);
      checks.requireResyncable();
      later
          .archived()
          .or(
              () ->
                  new KeptFiles(table, timeline, undone, files)
                      .lossInTable(savedFiles(), clean -> clean.state() == State.INFLIGHT))
          .ifPresent(
              loss -> {
                throw checks.refusal(loss);
              });
      // Halfway through, some of the undone commits are gone and others are not.
      offsets = begun.isPresent() ? Map.of() : checks.offsetsWithout(undone);
    }
    return new UndoPlan(
        table.location(),
        UndoPlan.Kind.RESTORE,
        savepoint,
        begun.isPresent(),
        steps,
        keptPlans,
        offsets,
        checks.warnings(steps));
  }

  private TimelineInstant savedCommit() {
    List<InstantTime> all = Savepoints.on(timeline);
    if (!all.contains(savepoint)) {
      throw checks.refusal(
          "that is no savepoint. "
              + (all.isEmpty()
                  ? ""
                  : "The table has these: %s. "
                      .formatted(all.stream().map(InstantTime::text).collect(joining(", "))))
              + "windrow savepoint can still save an earlier commit whose files have not been"
              + " cleaned");
    }
    return timeline
        .write(savepoint)
        .filter(TimelineInstant::isCompleted)
        .orElseThrow(() -> checks.refusal("the saved commit is no longer on the active timeline"));
  }

  private List<String> savedFiles() {
    return timeline.decode(
        Savepoints.find(timeline, savepoint).orElseThrow().file(), CleanCodec::decodeSavepoint);
  }

  /** The plan of a restore that was cut short. Windrow's holds the lock while it runs. */
  private Optional<RestorePlan> begunPlan() {
    TimelineInstant pending =
        timeline
            .pendingMaintenance()
            .filter(other -> other.action() == Action.RESTORE)
            .orElse(null);
    if (pending == null) {
      table.requireNoMaintenance(timeline, "restore");
      return Optional.empty();
    }
    if (timeline.undoNotes(pending).isEmpty()
        && !StalledWriteDetector.isStalledService(table, pending)) {
      throw checks.stillAlive(pending);
    }
    RestorePlan plan = Restore.planOf(pending, timeline);
    if (!plan.savepoint().equals(Optional.of(savepoint))) {
      throw checks.refusal(
          "its restore %s to %s is unfinished. Run that one again first"
              .formatted(
                  pending.time(),
                  plan.savepoint().map(InstantTime::text).orElse("another savepoint")));
    }
    return Optional.of(plan);
  }

  /**
   * On version 6 the logs of kept writes can be named after a plan. Without it nobody reads them.
   */
  private List<InstantTime> compactionsWithKeptLogs(Set<InstantTime> undone) {
    Set<InstantTime> named =
        timeline.completedWrites().stream()
            .filter(write -> !undone.contains(write.time()))
            .flatMap(write -> timeline.metadata(write).writeStats().stream())
            .flatMap(stat -> LogFile.parse(stat.fileName(), 0).stream())
            .map(LogFile::instant)
            .collect(toSet());
    return timeline.pendingWrites().stream()
        .filter(
            plan ->
                plan.action() == Action.COMPACTION
                    && plan.time().isBefore(savepoint)
                    && named.contains(plan.time()))
        .map(TimelineInstant::time)
        .toList();
  }

  /** The writes that an unfinished restore or rollback has taken off the timeline. */
  private Map<InstantTime, String> removedWrites(Optional<RestorePlan> begun) {
    Map<InstantTime, String> removed =
        new HashMap<>(begun.map(RestorePlan::writes).orElse(Map.of()));
    timeline.rollbacks().stream()
        .filter(rollback -> timeline.unfinishedRollbackOf(rollback.target()).isPresent())
        .filter(
            rollback ->
                timeline.write(rollback.target()).isEmpty()
                    && !table.archive().hasWrite(rollback.target()))
        .forEach(rollback -> removed.put(rollback.target(), rollback.targetAction()));
    removed.keySet().removeIf(time -> timeline.write(time).isPresent());
    return removed;
  }

  /**
   * Pending writes first, then the completed ones from the latest back, then cleans and rollbacks.
   */
  private List<UndoPlan.Step> steps(
      Set<InstantTime> undone,
      Map<InstantTime, String> removed,
      List<InstantTime> keptPlans,
      DataFiles files) {
    Function<List<String>, List<String>> staying =
        logs ->
            logs.stream()
                .filter(
                    log ->
                        DataFiles.Name.parse(log)
                            .filter(name -> undone.contains(name.instant()))
                            .isEmpty())
                .toList();
    List<UndoPlan.Step> steps = new ArrayList<>();
    new TreeMap<>(removed)
        .descendingMap()
        .forEach(
            (time, action) ->
                steps.add(
                    UndoPlan.Step.ofRemoved(
                        time,
                        action,
                        files.namedAfter(time),
                        staying.apply(uncancelledLogsOf(time)))));
    undone.stream()
        .flatMap(time -> timeline.write(time).stream())
        .sorted(
            Comparator.comparing(TimelineInstant::isCompleted)
                .thenComparing(TimelineInstant::completionOrder, Comparator.reverseOrder())
                .thenComparing(TimelineInstant::time))
        .forEach(
            write ->
                steps.add(
                    UndoPlan.Step.of(
                        write,
                        timeline,
                        files.namedAfter(write.time()),
                        staying.apply(files.sharedLogsOf(write, timeline)))));
    Set<InstantTime> ofKeptPlans =
        keptPlans.stream().flatMap(plan -> timeline.rollbacksOf(plan).stream()).collect(toSet());
    Stream.concat(timeline.with(Action.ROLLBACK).stream(), timeline.with(Action.CLEAN).stream())
        .filter(instant -> !instant.isCompleted() && !ofKeptPlans.contains(instant.time()))
        .forEach(instant -> steps.add(UndoPlan.Step.of(instant, timeline, List.of(), List.of())));
    return List.copyOf(steps);
  }

  /** A restore cancels a write's blocks before it removes the write. A rollback may not have. */
  private List<String> uncancelledLogsOf(InstantTime removed) {
    Optional<InstantTime> rollback = timeline.unfinishedRollbackOf(removed).map(RollbackPlan::time);
    return timeline.with(Action.ROLLBACK).stream()
        .filter(
            instant ->
                rollback.equals(Optional.of(instant.time()))
                    && !table.version().namesLogsByOwnInstant())
        .flatMap(instant -> CompletedRollback.sharedLogsOf(instant, timeline).stream())
        .toList();
  }

  /** What the plan of an earlier run names has been judged by that run. */
  private void requireNobodyAtWork(Set<InstantTime> judged) {
    timeline.pendingWrites().stream()
        .filter(write -> !judged.contains(write.time()))
        .forEach(checks::requireEnded);
  }

  private void requireNoLaterSavepoint(Set<InstantTime> undone) {
    for (TimelineInstant other : timeline.with(Action.SAVEPOINT)) {
      if (undone.contains(other.time())) {
        throw checks.refusal(
            "the later commit %s has a savepoint too. Delete that first, with windrow savepoint --delete"
                .formatted(other.time()));
      }
    }
  }
}
