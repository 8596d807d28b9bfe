package dev.windrow.committer;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.staging.Outcome;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.StalledWrites;
import dev.windrow.table.view.BaseFile;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A plan of Windrow's as one reading of the timeline shows it. */
record PendingPlan(
    Table table,
    Timeline timeline,
    TimelineInstant instant,
    Plan plan,
    PlanNotes notes,
    Staging staging) {

  /** Reads the timeline again. Nothing if the plan is no longer pending. */
  static Optional<PendingPlan> read(Table table, InstantTime time) {
    Timeline timeline = table.readTimeline();
    return timeline
        .pendingPlan(time)
        .flatMap(
            plan ->
                plan.notes()
                    .map(
                        notes ->
                            new PendingPlan(
                                table,
                                timeline,
                                timeline.write(time).orElseThrow(),
                                plan,
                                notes,
                                new Staging(table.storage(), time).current())));
  }

  InstantTime time() {
    return instant.time();
  }

  /** Whether the plan outlives a rollback, and is tried again. */
  boolean isCompaction() {
    return plan.kind() == Plan.Kind.COMPACTION;
  }

  /** When Windrow made it or took it up, or its present round was due. */
  Instant since() {
    return staging
        .retry()
        .map(retry -> retry.dueAt(table))
        .or(staging::adoptedAt)
        .orElseGet(instant::startedAt);
  }

  boolean isOverdue() {
    return table
        .platform()
        .now()
        .isAfter(since().plus(table.settings().get(CommitterSettings.DEADLINE)));
  }

  /**
   * Whether a Hudi writer is running this plan or rolling it back. Windrow does either only after
   * it has created an outcome file, which is read after the timeline for that reason.
   */
  boolean isTakenOver() {
    return isTakenOver(timeline, instant, staging());
  }

  static boolean isTakenOver(Timeline timeline, TimelineInstant plan, Staging staging) {
    boolean hasRollback =
        plan.action() == Action.COMPACTION
            ? hasRollbackInRound(timeline, staging)
            : timeline.hasRollbackOf(plan.time());
    Optional<Outcome> outcome = staging.outcome();
    if (outcome.filter(Outcome::rollsBack).isPresent()) {
      return false;
    }
    return hasRollback
        || (plan.state() == State.INFLIGHT
            && (outcome.isEmpty() || staging.isHandedOver() || hasHudisMarkers(staging)));
  }

  /**
   * A compaction outlives its rollbacks, so those that ended before the round began to publish are
   * history.
   */
  private static boolean hasRollbackInRound(Timeline timeline, Staging staging) {
    return timeline.unfinishedRollbackOf(staging.plan()).isPresent()
        || staging
            .notedRollbacks()
            .filter(noted -> !noted.containsAll(timeline.rollbacksOf(staging.plan())))
            .isPresent();
  }

  private static boolean hasHudisMarkers(Staging staging) {
    Markers markers = new Markers(staging.storage(), staging.plan());
    List<String> marked = markers.markedFiles();
    return markers.areHudis()
        || !Handover.winnersFiles(staging).collect(toSet()).containsAll(marked);
  }

  /**
   * Whether whoever took the plan over is surely gone. A running writer marks each file before it
   * creates it, so files without any marker are a dead run's. Otherwise only long silence tells.
   */
  boolean isAbandoned() {
    return isLeftByRestore()
        || (!filesInPartitions().isEmpty() && !new Markers(table.storage(), time()).exist())
        || ((isOverdue() || (isCompaction() && instant.state() == State.REQUESTED))
            && StalledWrites.describe(table, instant).isPresent());
  }

  /**
   * Hudi 1.x leaves each clustering that a restore undoes inflight. Whoever runs it again rolls it
   * back first.
   */
  private boolean isLeftByRestore() {
    return !isCompaction()
        && !timeline.hasRollbackOf(time())
        && timeline.with(Action.RESTORE).stream()
            .anyMatch(
                restore ->
                    restore.isCompleted()
                        && restore.time().isAfter(time())
                        && instant.entries().stream()
                            .allMatch(entry -> !entry.modified().isAfter(restore.startedAt())));
  }

  /** The files under this plan's instant that lie where readers look, whoever put them there. */
  List<String> filesInPartitions() {
    return plan.groups().stream()
        .map(ClusteringGroup::partition)
        .distinct()
        .flatMap(
            partition ->
                table.storage().list(partition).stream()
                    .filter(
                        file ->
                            BaseFile.parse(file.name(), file.bytes())
                                .filter(base -> base.instant().equals(time()))
                                .isPresent())
                    .map(file -> RelativePaths.join(partition, file.name())))
        .toList();
  }
}
