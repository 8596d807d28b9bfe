package dev.windrow.services.archival;

import static java.util.stream.Collectors.toSet;

import dev.windrow.services.archival.ArchivalHold.Kind;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.maintenance.MetadataTableMaintenance;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out the holds of pending instants, savepoints, staging folders and the metadata table.
 *
 * @param writes the completed writes, oldest first
 * @param rollbackTargets the instant that each pending rollback undoes
 * @param stagedPlans the plans on the active timeline that still have a staging folder
 * @param metadataCompaction the last compaction of the metadata table
 */
record TimelineHolds(
    List<TimelineInstant> instants,
    List<TimelineInstant> writes,
    Map<InstantTime, InstantTime> rollbackTargets,
    List<InstantTime> stagedPlans,
    boolean hasMetadataTable,
    Optional<InstantTime> metadataCompaction) {

  static TimelineHolds read(Table table, Timeline timeline) {
    Map<InstantTime, InstantTime> targets = new HashMap<>();
    if (!timeline.with(Action.ROLLBACK).stream().allMatch(TimelineInstant::isCompleted)) {
      timeline.rollbacks().forEach(plan -> targets.put(plan.time(), plan.target()));
    }
    List<InstantTime> staged =
        Staging.all(table.storage()).stream()
            .map(Staging::plan)
            .filter(plan -> !timeline.isBeforeStart(plan))
            .toList();
    boolean hasMetadataTable = table.properties().hasMetadataTable();
    List<TimelineInstant> compactions =
        hasMetadataTable ? MetadataTableMaintenance.timeline(table).with(Action.COMMIT) : List.of();
    Optional<InstantTime> last =
        compactions.stream()
            .filter(TimelineInstant::isCompleted)
            .map(TimelineInstant::time)
            .max(Comparator.naturalOrder());
    return new TimelineHolds(
        timeline.instants(), timeline.completedWrites(), targets, staged, hasMetadataTable, last);
  }

  List<ArchivalHold> holds() {
    return Stream.of(
            pendingInstants(), savepoints(), pendingClean(), unsettledPlans(), metadataTable())
        .flatMap(holds -> holds)
        .toList();
  }

  /**
   * Readers treat every file older than the first completed write as committed, so one such write
   * stays before anything pending. The writes that ended after a pending instant began stay too,
   * since its writer checks them for conflicts.
   */
  private Stream<ArchivalHold> pendingInstants() {
    return instants.stream()
        .filter(instant -> !instant.isCompleted() && instant.action() != Action.SAVEPOINT)
        .map(pending -> stillPending(pending, keepFrom(pending)));
  }

  private InstantTime keepFrom(TimelineInstant pending) {
    // A rollback may have removed its target before it has deleted all of the target's files.
    InstantTime target =
        pending.action() == Action.ROLLBACK
            ? rollbackTargets.getOrDefault(pending.time(), pending.time())
            : pending.time();
    InstantTime anchor = writeBefore(target.isBefore(pending.time()) ? target : pending.time());
    return writes.stream()
        .filter(write -> write.time().isBefore(anchor) && endedAfterStartOf(pending, write))
        .map(TimelineInstant::time)
        .findFirst()
        .orElse(anchor);
  }

  private static boolean endedAfterStartOf(TimelineInstant pending, TimelineInstant write) {
    Instant modified = write.entries().get(write.entries().size() - 1).modified();
    return write
        .file()
        .completion()
        .map(pending.time()::isBefore)
        .orElse(modified.isAfter(pending.startedAt()));
  }

  /** Readers skip a saved commit when they look for the timeline's start, so it can't be first. */
  private Stream<ArchivalHold> savepoints() {
    String reason = "commit %s has a savepoint, until that is deleted";
    return with(Action.SAVEPOINT)
        .map(TimelineInstant::time)
        .map(saved -> Kind.SAVEPOINT.at(writeBefore(firstUndoneBy(saved)), reason, saved));
  }

  /** A restore also undoes the earlier writes that completed after the saved one. */
  private InstantTime firstUndoneBy(InstantTime saved) {
    InstantTime end =
        writes.stream()
            .filter(write -> write.time().equals(saved))
            .map(TimelineInstant::completionOrder)
            .findFirst()
            .orElse(saved);
    return writes.stream()
        .filter(write -> write.completionOrder().isAfter(end))
        .map(TimelineInstant::time)
        .filter(saved::isAfter)
        .findFirst()
        .orElse(saved);
  }

  /** The files that a clean has deleted stay in the metadata table until the clean completes. */
  private Stream<ArchivalHold> pendingClean() {
    Optional<InstantTime> replace =
        with(Action.REPLACE_COMMIT).map(TimelineInstant::time).findFirst();
    return with(Action.CLEAN)
        .filter(clean -> !clean.isCompleted())
        .flatMap(clean -> replace.map(time -> stillPending(clean, time)).stream());
  }

  /** While a plan has its staging folder, a paused committer can still move files out of it. */
  private Stream<ArchivalHold> unsettledPlans() {
    String reason = "no committer has cleared up after plan %s yet";
    Set<InstantTime> completed = writes.stream().map(TimelineInstant::time).collect(toSet());
    return stagedPlans.stream()
        .map(
            plan ->
                Kind.STAGED_FILES.at(
                    completed.contains(plan) ? plan : writeBefore(plan), reason, plan));
  }

  /** Readers of the metadata table skip the log blocks of instants that have been archived. */
  private Stream<ArchivalHold> metadataTable() {
    String reason =
        metadataCompaction
            .map("the metadata table was last compacted at %s"::formatted)
            .orElse("the metadata table has not been compacted yet");
    return instants.stream()
        .filter(instant -> metadataCompaction.filter(instant.completionOrder()::isBefore).isEmpty())
        .limit(hasMetadataTable ? 1 : 0)
        .map(first -> new ArchivalHold(Kind.METADATA_TABLE, first.time(), reason));
  }

  private static ArchivalHold stillPending(TimelineInstant pending, InstantTime keepFrom) {
    return Kind.PENDING_INSTANT.at(keepFrom, "the %s is still pending", ArchivalHold.name(pending));
  }

  private Stream<TimelineInstant> with(Action action) {
    return instants.stream().filter(instant -> instant.action() == action);
  }

  private InstantTime writeBefore(InstantTime time) {
    return writes.stream()
        .map(TimelineInstant::time)
        .filter(time::isAfter)
        .max(Comparator.naturalOrder())
        .orElse(time);
  }
}
