package dev.windrow.table.maintenance;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.metadata.UndoNotes;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.FileRollback;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Undoes a completed write. From its plan on, it is {@link Timeline#pendingMaintenance pending
 * maintenance}, so nothing builds on the write. The table lock is held throughout, so whoever holds
 * that and finds such a rollback pending may finish it.
 */
public final class CompletedRollback {
  private CompletedRollback() {}

  public static Optional<TimelineInstant> pendingOn(Timeline timeline) {
    return timeline.pendingMaintenance().filter(instant -> instant.action() == Action.ROLLBACK);
  }

  /** Publishes the plan, which is the point of no return, and carries it out. */
  public static void run(
      Transaction transaction, RollbackPlan plan, List<String> sharedLogs, UndoNotes notes) {
    transaction.publish(
        InstantFile.requested(plan.time(), Action.ROLLBACK),
        notes.addTo(RollbackCodec.encodePlan(plan, sharedLogs, transaction.table().storage())));
    finish(transaction);
  }

  /** Finishes the pending one, if there is one. */
  public static void finish(Transaction transaction) {
    Timeline timeline = transaction.table().readTimeline();
    pendingOn(timeline).ifPresent(rollback -> finish(transaction, timeline, rollback));
  }

  public static RollbackPlan planOf(TimelineInstant rollback, Timeline timeline) {
    return timeline.rollbacks().stream()
        .filter(plan -> plan.time().equals(rollback.time()))
        .findFirst()
        .orElseThrow();
  }

  public static List<String> sharedLogsOf(TimelineInstant rollback, Timeline timeline) {
    return timeline.decode(
        rollback.file(State.REQUESTED).orElseThrow(), RollbackCodec::decodeSharedLogs);
  }

  private static void finish(Transaction transaction, Timeline timeline, TimelineInstant rollback) {
    Table table = transaction.table();
    Storage storage = table.storage();
    Instant started = table.platform().now();
    RollbackPlan plan = planOf(rollback, timeline);
    InstantFile inflight = InstantFile.inflight(plan.time(), Action.ROLLBACK);
    if (rollback.state() == State.REQUESTED) {
      transaction.publish(inflight, new byte[0]);
    }
    timeline.write(plan.target()).ifPresent(transaction::erase);
    SideFiles.deleteStaging(storage, plan.target());
    SideFiles.deleteDefinitions(storage, Set.of(plan.target()));
    transaction.requireLock();
    Map<String, Long> logs =
        new FileRollback(storage, plan.target())
            .undo(plan.files(), sharedLogsOf(rollback, timeline))
            .sizes();
    SideFiles.deleteMarkersAndHeartbeat(storage, plan.target());
    byte[] metadata =
        RollbackCodec.encodeMetadata(
            plan, logs, Duration.between(started, table.platform().now()), storage);
    if (needsResync(table, timeline, plan.target())) {
      transaction.completeWithResync(
          inflight, metadata, timeline.undoNotes(rollback).orElseThrow().partitions());
    } else {
      transaction.completeRollback(inflight, metadata);
    }
  }

  /**
   * Whether the metadata table cannot simply roll back its update for a write, because it has been
   * compacted since, or has a later update that may build on it. The answer stays the same after a
   * kill.
   */
  public static boolean needsResync(Table table, Timeline timeline, InstantTime write) {
    if (!table.properties().hasMetadataTable()) {
      return false;
    }
    Set<InstantTime> harmless = new HashSet<>(timeline.rollbacksOf(write));
    harmless.add(write);
    timeline.with(Action.CLEAN).forEach(clean -> harmless.add(clean.time()));
    timeline.pendingWrites().forEach(pending -> harmless.add(pending.time()));
    Timeline own = MetadataTableMaintenance.timeline(table);
    return (own.write(write).isEmpty() && !own.hasRollbackOf(write))
        || own.instants().stream()
            .filter(update -> update.action().writesData() && !harmless.contains(update.time()))
            .anyMatch(update -> update.completionOrder().isAfter(write));
  }
}
