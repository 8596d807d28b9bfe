package dev.windrow.services.health;

import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.FlinkJobs;
import dev.windrow.table.Table;
import dev.windrow.table.maintenance.CompletedRollback;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.RestoreCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.EagerRollback;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the writes and plans that have failed or are stuck. It lists no partition. */
record InstantCheck(Table table, Timeline timeline) {
  /** This many rollbacks in a row are more than a conflict or a restart. */
  private static final int FAILURES_IN_A_ROW = 3;

  List<TimelineInstant> pendingPlans() {
    List<TimelineInstant> changes = timeline.pendingChanges();
    return timeline.pendingWrites().stream().filter(pending -> !changes.contains(pending)).toList();
  }

  List<HealthFinding> stuckPlans() {
    return pendingPlans().stream().flatMap(plan -> stuck(plan).stream()).toList();
  }

  Optional<HealthFinding> stuck(TimelineInstant plan) {
    Optional<PlanKind> kind = PlanKinds.of(timeline, plan);
    Optional<PlanRetry> retry =
        kind.filter(PlanKind::retriesUnderSameInstant)
            .flatMap(known -> PlanRetry.afterFailure(table, plan.time()));
    if (retry.isPresent()) {
      return Optional.of(
          HealthFinding.warning(
              FindingKind.STUCK_PLAN,
              retry.get().describe(table, plan.time()),
              "Mend the cause before that."));
    }
    if (!table
        .platform()
        .isOlderThan(plan.startedAt(), table.settings().get(HealthSettings.PLAN_AGE))) {
      return Optional.empty();
    }
    String text =
        "The %s %s has been pending since %s, and holds back cleaning and archival."
            .formatted(
                kind.map(PlanKind::label).orElse(plan.action().word()),
                plan.time(),
                plan.startedAt().truncatedTo(ChronoUnit.SECONDS));
    String remedy =
        kind.filter(
                known ->
                    timeline.pendingOwnPlans().contains(plan)
                        || new HudiPlans(table, known).next(timeline).equals(Optional.of(plan)))
            .map(
                known ->
                    "See that an executor and a committer run, or finish it with windrow %s.%s"
                        .formatted(
                            known.command(),
                            known.retriesUnderSameInstant()
                                ? ""
                                : " windrow cancel rolls it back."))
            .orElse(
                "It is Hudi's plan, which Windrow does not run now. Have Hudi finish it or roll it"
                    + " back.");
    return Optional.of(HealthFinding.warning(FindingKind.STUCK_PLAN, text, remedy));
  }

  List<HealthFinding> failedWrites() {
    return Stream.concat(
            timeline.pendingChanges().stream().flatMap(write -> failed(write).stream()),
            rolledBackWrites().stream())
        .toList();
  }

  Optional<HealthFinding> failed(TimelineInstant write) {
    return EagerRollback.obstacle(table, timeline, write)
        .map(
            obstacle ->
                HealthFinding.problem(
                    FindingKind.FAILED_WRITE,
                    HealthFinding.sentence(obstacle),
                    "Run one of the two, or %s once it is silent."
                        .formatted(command("rollback", write.time()))))
        .or(
            () ->
                StalledWriteDetector.describe(table, write)
                    .map(
                        stalled ->
                            HealthFinding.problem(
                                FindingKind.FAILED_WRITE,
                                "Nothing is planned while " + stalled + ".",
                                FlinkJobs.mayResume(table)
                                    ? "A Flink job may yet commit it, so Windrow leaves it to that"
                                        + " job. If no job will, run %s --force."
                                            .formatted(command("rollback", write.time()))
                                    : "Run %s. Hudi's next write and windrow clean roll it back too."
                                        .formatted(command("rollback", write.time())))));
  }

  private String command(String name, InstantTime instant) {
    return "windrow %s %s %s".formatted(name, table.location(), instant);
  }

  /** A restore, or the rollback of a completed write, that is running or was cut short. */
  Optional<HealthFinding> unfinishedUndo() {
    return timeline.pendingUndo().map(this::unfinishedUndo);
  }

  private HealthFinding unfinishedUndo(TimelineInstant undo) {
    String name = undo.action().word();
    Optional<InstantTime> target =
        undo.action() == Action.ROLLBACK
            ? Optional.of(CompletedRollback.planOf(undo, timeline).target())
            : timeline.decode(
                undo.entries().get(0).file(),
                bytes ->
                    bytes.length == 0
                        ? Optional.<InstantTime>empty()
                        : RestoreCodec.decodePlan(bytes).savepoint());
    return HealthFinding.problem(
        FindingKind.UNFINISHED_UNDO,
        "The %s %s has not ended. Until it has, Windrow neither writes to the table nor serves it.%s"
            .formatted(
                name,
                undo.time(),
                undo.action() == Action.RESTORE
                    ? " Its reads refuse, and Hudi's may give wrong rows."
                    : ""),
        target
            .map(
                time ->
                    "If its process has died, finish it with %s.".formatted(command(name, time)))
            .orElse("Let Hudi finish it."));
  }

  private Optional<HealthFinding> rolledBackWrites() {
    Optional<InstantTime> lastChange =
        timeline.completedChanges().stream()
            .map(TimelineInstant::completionOrder)
            .max(Comparator.naturalOrder());
    Predicate<InstantTime> isRecent = time -> lastChange.map(time::isAfter).orElse(true);
    if (timeline.with(Action.ROLLBACK).stream().map(TimelineInstant::time).filter(isRecent).count()
        < FAILURES_IN_A_ROW) {
      return Optional.empty();
    }
    Set<String> writes = Set.of(Action.COMMIT.word(), Action.DELTA_COMMIT.word());
    List<InstantTime> failed =
        timeline.rollbacks().stream()
            .filter(rollback -> writes.contains(rollback.targetAction()))
            .map(RollbackPlan::target)
            .filter(target -> isRecent.test(target) && timeline.write(target).isEmpty())
            .distinct()
            .toList();
    return failed.size() < FAILURES_IN_A_ROW
        ? Optional.empty()
        : Optional.of(
            HealthFinding.warning(
                FindingKind.FAILED_WRITE,
                "The last %d writes were rolled back, the latest being %s."
                    .formatted(failed.size(), failed.get(failed.size() - 1)),
                "The writer's log says why they fail."));
  }

  /** The last plan of Windrow's, if groups failed in it and no plan has completed since. */
  Optional<HealthFinding> failedPlan() {
    Optional<TimelineInstant> last = lastCompletedPlan(timeline);
    return FailedGroups.on(table.storage()).stream()
        .map(FailedGroups::plan)
        .filter(
            plan ->
                !timeline.isPending(plan)
                    && last.map(done -> plan.isAfter(done.time())).orElse(true))
        .max(Comparator.naturalOrder())
        .map(plan -> HealthFinding.failedPlan(plan, /* inPart= */ false, ""))
        .or(
            () ->
                last.flatMap(
                    done ->
                        CommitNotes.of(timeline.metadata(done))
                            .filter(notes -> notes.failedGroups() > 0)
                            .map(
                                notes ->
                                    HealthFinding.failedPlan(
                                        done.time(),
                                        notes.committedGroups() > 0,
                                        notes.reason()))));
  }

  /** An index build, which is a problem if it holds back work. */
  Optional<HealthFinding> indexBuild(boolean hasWork) {
    return timeline
        .pendingMaintenance()
        .map(
            pending ->
                new HealthFinding(
                    hasWork ? HealthLevel.PROBLEM : HealthLevel.WARNING,
                    FindingKind.STUCK_PLAN,
                    "The %s %s holds back planning until it ends."
                        .formatted(pending.action().word(), pending.time()),
                    "Let Hudi finish that."));
  }

  /** The last clustering or compaction that completed, whoever ran it. */
  static Optional<TimelineInstant> lastCompletedPlan(Timeline timeline) {
    return timeline.completedWrites().stream()
        .filter(write -> Timeline.isCompaction(write) || timeline.isClustering(write))
        .reduce((earlier, later) -> later);
  }
}
