package dev.windrow.table.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.FileRollback;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Deletes what dead and paused processes left behind for instants that are over. */
public final class OrphanSweeper {
  private OrphanSweeper() {}

  public static void sweep(Table table) {
    if (!table.storage().supports(Capability.CONDITIONAL_CREATE)) {
      return; // Windrow changes nothing on such storage.
    }
    // These are listed before the timeline, so that they include no instant that begins meanwhile.
    List<InstantTime> heartbeats = instantsIn(table, Heartbeat.FOLDER);
    List<InstantTime> markers = instantsIn(table, Markers.FOLDER);
    Timeline timeline = table.readTimeline();
    if (timeline
        .pendingMaintenance()
        .filter(other -> other.action() != Action.INDEXING)
        .isPresent()) {
      return; // A restore or rollback is halfway through what would look like leftovers.
    }
    if (!orphanedRollbacks(table, timeline).isEmpty()) {
      try (Transaction transaction = Transaction.begin(table, Transaction.BRIEF_WAIT)) {
        orphanedRollbacks(table, table.readTimeline()).forEach(transaction::remove);
      }
    }
    timeline.rollbacks().forEach(rollback -> deleteLateFiles(table.storage(), timeline, rollback));
    heartbeats.forEach(
        time -> deleteHeartbeat(table, timeline, new Heartbeat(table.storage(), time)));
    for (InstantTime time : markers) {
      deleteFilesBehindArchival(table, timeline, time);
      // A paused process can mark a file after its instant has completed, or even been archived.
      if (timeline.isCommitted(time)
          && timeline
              .write(time)
              .map(
                  write ->
                      timeline.isClustering(write)
                          || Timeline.isCompaction(write)
                          || isLongOver(table, write))
              .orElse(true)) {
        new Markers(table.storage(), time).deleteAll();
      }
    }
  }

  /**
   * Deletes the markers of the instants that archival is about to pass, after the files of those
   * that never completed. The timeline was read under the lock, with nothing pending before the
   * start.
   */
  public static void sweepBefore(InstantTime start, Table table, Timeline timeline) {
    for (InstantTime time : instantsIn(table, Markers.FOLDER)) {
      if (time.isBefore(start)) {
        deleteFilesBehindArchival(table, timeline, time);
        if (timeline.write(time).isEmpty() && !timeline.isCommitted(time)) {
          new FileRollback(table.storage(), time).undoMarked();
        }
        new Markers(table.storage(), time).deleteAll();
      }
    }
  }

  /**
   * Frees a lock that a dead Windrow process left, since Hudi's writers would wait for ever.
   * Returns false if a Windrow process still holds it after this wait.
   */
  public static boolean freeLock(Table table, Duration patience) {
    try {
      if (TableLocks.isHeldByWindrow(table)) {
        Transaction.begin(table, patience).close();
      }
      return true;
    } catch (TransientException stillHeld) {
      return false;
    }
  }

  /**
   * Rollbacks with nothing left to undo. A paused process can remove a plan just as its successor
   * schedules another rollback of it, and Hudi resumes no rollback of a clustering.
   */
  private static List<TimelineInstant> orphanedRollbacks(Table table, Timeline timeline) {
    Set<String> removable =
        Set.of(Action.clusteringIn(table.version()).word(), Action.LOG_COMPACTION.word());
    Set<InstantTime> candidates =
        timeline.rollbacks().stream()
            .filter(plan -> removable.contains(plan.targetAction()))
            .filter(plan -> timeline.write(plan.target()).isEmpty())
            .map(RollbackPlan::time)
            .collect(toSet());
    return AbandonedRollback.find(table, timeline, candidates::contains)
        .map(AbandonedRollback::instant)
        .toList();
  }

  /** Whether a write ended so long ago that a live writer would have deleted its markers. */
  private static boolean isLongOver(Table table, TimelineInstant write) {
    Duration lease = table.settings().get(TableSettings.LEASE);
    return write.entries().stream()
        .allMatch(entry -> table.platform().isStale(entry.modified(), lease));
  }

  /** Deletes files written after their rollback, which would count as committed after archival. */
  private static void deleteLateFiles(Storage storage, Timeline timeline, RollbackPlan rollback) {
    InstantTime target = rollback.target();
    // Hudi runs a plan again under the same time, so a rolled-back instant can be a live one.
    if (timeline.write(target).isEmpty() && !timeline.isCommitted(target)) {
      Markers markers = new Markers(storage, target);
      List<String> marked = markers.markedFiles();
      Stream<String> late =
          storage
              .statFiles(
                  Stream.concat(rollback.files().stream(), marked.stream())
                      .filter(path -> Markers.isNamedAfter(target, path))
                      .toList())
              .keySet()
              .stream()
              .sorted();
      List<String> logs = new FileRollback(storage, target).undo(late).logs();
      if (!marked.isEmpty() || !logs.isEmpty()) {
        markers.deleteAll();
      }
    }
  }

  /** Deletes the files of a writer that was paused through both its rollback and an archival. */
  private static void deleteFilesBehindArchival(Table table, Timeline timeline, InstantTime time) {
    if (timeline.write(time).isEmpty() && timeline.isBeforeStart(time)) {
      Markers markers = new Markers(table.storage(), time);
      if (Stream.concat(markers.markedFiles().stream(), markers.markedSharedLogs().stream())
              .anyMatch(table.storage()::hasFile)
          && !table.archive().hasWrite(time)
          && (timeline.hasRollbackOf(time) || table.archive().hasRollbackOf(time))) {
        new FileRollback(table.storage(), time).undoMarked();
      }
    }
  }

  /** Deletes a stale heartbeat. A fresh one may belong to an instant about to be requested. */
  private static void deleteHeartbeat(Table table, Timeline timeline, Heartbeat heartbeat) {
    Duration lease = table.settings().get(TableSettings.LEASE);
    boolean isPending =
        timeline.instants().stream()
            .anyMatch(
                instant -> instant.time().equals(heartbeat.instant()) && !instant.isCompleted());
    // Hudi's default writer needs the file to resume a rollback behind a later commit.
    if (!isPending
        && timeline.unfinishedRollbackOf(heartbeat.instant()).isEmpty()
        && heartbeat.lastBeat().filter(beat -> table.platform().isStale(beat, lease)).isPresent()) {
      heartbeat.stop();
    }
  }

  private static List<InstantTime> instantsIn(Table table, String folder) {
    return table.storage().list(folder).stream()
        .flatMap(entry -> InstantTime.parse(entry.name()).stream())
        .toList();
  }
}
