package dev.windrow.table.undo;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.maintenance.CompletedRollback;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.maintenance.SideFiles;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.metadata.UndoNotes;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans and runs the rollback of a failed write, or of the latest completed one. */
record WriteRollback(Table table, Timeline timeline, InstantTime target, UndoChecks checks) {
  UndoPlan plan() {
    Optional<TimelineInstant> begun =
        CompletedRollback.pendingOn(timeline)
            .filter(
                rollback -> CompletedRollback.planOf(rollback, timeline).target().equals(target));
    if (begun.isEmpty()) {
      table.requireNoMaintenance(timeline, "roll back in");
    }
    Optional<RollbackPlan> unfinished = timeline.unfinishedRollbackOf(target);
    TimelineInstant write = timeline.write(target).orElse(null);
    if (write == null && begun.isEmpty()) {
      if (table.archive().hasWrite(target)) {
        throw checks.refusal("it has been archived. Only the latest write can be rolled back");
      }
      if (!timeline.hasRollbackOf(target)) {
        throw checks.refusal("the timeline has no such write. windrow timeline lists the instants");
      }
      if (unfinished.isEmpty()) {
        return planOf(false, List.of(), Map.of());
      }
    }
    DataFiles files = new DataFiles(table);
    if (write == null) {
      List<String> logs =
          begun
              .map(rollback -> CompletedRollback.sharedLogsOf(rollback, timeline))
              .orElseGet(() -> new Markers(table.storage(), target).markedSharedLogs());
      return planOf(
          true,
          List.of(
              UndoPlan.Step.ofRemoved(
                  target, unfinished.orElseThrow().targetAction(), files.namedAfter(target), logs)),
          Map.of());
    }
    if (begun.isPresent()) {
      return planOf(true, List.of(stepFor(write, files)), Map.of());
    }
    return write.isCompleted() ? planCompleted(write, files) : planFailed(write, files);
  }

  private UndoPlan planFailed(TimelineInstant write, DataFiles files) {
    timeline
        .plan(write)
        .ifPresent(
            plan -> {
              throw checks.refusal(
                  "it is the plan of a %s. %s".formatted(plan.kind().label(), howToEnd(plan)));
            });
    checks.requireEnded(write);
    return planOf(timeline.hasRollbackOf(target), List.of(stepFor(write, files)), Map.of());
  }

  /** Failed writes go first, because one that was only paused may have read this write's rows. */
  private UndoPlan planCompleted(TimelineInstant write, DataFiles files) {
    requireLatest(write);
    timeline.pendingChanges().forEach(checks::requireEnded);
    requireNoPlanOn(write);
    if (CompletedRollback.needsResync(table, timeline, target)) {
      checks.requireResyncable();
    }
    new KeptFiles(table, timeline, Set.of(target), files)
        .lossInTouchedGroups()
        .ifPresent(
            loss -> {
              throw checks.refusal(loss);
            });
    List<UndoPlan.Step> steps =
        Stream.concat(timeline.pendingChanges().stream(), Stream.of(write))
            .map(each -> stepFor(each, files))
            .toList();
    return planOf(false, steps, checks.offsetsWithout(Set.of(target)));
  }

  private void requireLatest(TimelineInstant write) {
    TimelineInstant latest =
        Collections.max(
            timeline.completedWrites(), Comparator.comparing(TimelineInstant::completionOrder));
    if (!latest.equals(write)) {
      throw checks.refusal(
          "it is not the latest write, which is the %s %s. Roll that back first, or save the last good commit with windrow savepoint and restore to it"
              .formatted(latest.action().word(), latest.time()));
    }
    if (Savepoints.find(timeline, target).isPresent()) {
      throw checks.refusal(
          "it has a savepoint. Delete that first, with windrow savepoint --delete");
    }
    requireEarlierWrite();
    if (timeline.completedWrites().size() == 1 && hasArchivedWrites()) {
      throw checks.refusal(
          "it is the last write on the active timeline, without which readers see none of the"
              + " archived ones");
    }
  }

  /**
   * Readers take every file before the first active write without a savepoint for archived. So a
   * write before that would stay visible, in parts, while its files are deleted.
   */
  private void requireEarlierWrite() {
    List<InstantTime> others =
        timeline.completedWrites().stream()
            .map(TimelineInstant::time)
            .filter(time -> !time.equals(target))
            .toList();
    if (others.stream().anyMatch(target::isBefore)
        && others.stream()
            .filter(target::isAfter)
            .allMatch(time -> Savepoints.find(timeline, time).isPresent())) {
      throw checks.refusal(
          "it began before the other writes on the active timeline, so readers would take its files"
              + " for archived ones. Save the commit that completed before it with windrow"
              + " savepoint, and restore to that");
    }
  }

  private boolean hasArchivedWrites() {
    Set<Action> actions = EnumSet.noneOf(Action.class);
    table
        .archive()
        .forEachFile(time -> true, Optional.empty(), (file, content) -> actions.add(file.action()));
    return actions.stream().anyMatch(Action::writesData);
  }

  /** A later plan on the write's file groups names its files, or has already copied its rows. */
  private void requireNoPlanOn(TimelineInstant write) {
    Set<FileGroupId> written =
        timeline.metadata(write).writeStats().stream().map(WriteStat::group).collect(toSet());
    for (TimelineInstant pending : timeline.pendingWrites()) {
      timeline
          .plan(pending)
          .filter(
              plan ->
                  pending.time().isAfter(target)
                      && plan.inputs().stream()
                          .map(ClusteringGroup.Input::group)
                          .anyMatch(written::contains))
          .ifPresent(
              plan -> {
                throw checks.refusal(
                    "the pending %s %s reads its files. %s"
                        .formatted(plan.kind().label(), pending.time(), howToEnd(plan)));
              });
    }
  }

  private static String howToEnd(Plan plan) {
    return plan.kind() == Plan.Kind.CLUSTERING
        ? "End that with windrow cancel"
        : "Let windrow compact finish that, or restore to a savepoint before it";
  }

  private UndoPlan.Step stepFor(TimelineInstant write, DataFiles files) {
    return UndoPlan.Step.of(
        write, timeline, files.namedAfter(write.time()), files.sharedLogsOf(write, timeline));
  }

  private UndoPlan planOf(boolean resumes, List<UndoPlan.Step> steps, Map<String, Long> offsets) {
    return new UndoPlan(
        table.location(),
        UndoPlan.Kind.ROLLBACK,
        target,
        resumes,
        steps,
        List.of(),
        offsets,
        checks.warnings(steps));
  }

  static void run(Transaction transaction, Timeline timeline, UndoPlan plan) {
    if (CompletedRollback.pendingOn(timeline).isPresent()) {
      CompletedRollback.finish(transaction);
      return;
    }
    for (UndoPlan.Step step : plan.steps()) {
      if (timeline.isCompleted(step.instant())) {
        // A failed write's rollback can add a log that is named after this write.
        List<String> files =
            plan.steps().size() == 1
                ? step.files()
                : new DataFiles(transaction.table()).namedAfter(step.instant());
        CompletedRollback.run(
            transaction,
            new RollbackPlan(transaction.newInstantTime(), step.instant(), step.action(), files),
            step.cancelledLogs(),
            new UndoNotes(plan.partitions(timeline)));
      } else {
        undoFailed(transaction, timeline, step);
      }
    }
  }

  private static void undoFailed(Transaction transaction, Timeline timeline, UndoPlan.Step step) {
    Table table = transaction.table();
    new Markers(table.storage(), step.instant())
        .markAll(
            Stream.concat(step.cancelledLogs().stream(), step.files().stream()).toList(),
            table.version());
    SideFiles.deleteDefinitions(table.storage(), Set.of(step.instant()));
    if (timeline.isPending(step.instant())) {
      Rollback.run(transaction, step.instant());
    } else {
      Rollback.resume(transaction, timeline.unfinishedRollbackOf(step.instant()).orElseThrow());
    }
  }
}
