package dev.windrow.table.transaction;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.log.SharedLogs;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Undoes a pending instant. It can be run again from wherever it was cut short. */
public final class Rollback {
  private Rollback() {}

  /**
   * Deletes the marked files, undoes the metadata-table commit, and removes the instant last.
   *
   * @return false if the instant has completed, in which case nothing is touched
   */
  public static boolean run(Transaction transaction, InstantTime target) {
    Table table = transaction.table();
    Timeline timeline = table.readTimeline();
    if (timeline.isCommitted(target)) {
      return false;
    }
    Optional<TimelineInstant> pending = timeline.write(target);
    Set<InstantTime> unfinished =
        timeline.with(Action.ROLLBACK).stream()
            .filter(instant -> !instant.isCompleted())
            .map(TimelineInstant::time)
            .collect(toSet());
    Optional<RollbackPlan> begun =
        timeline.rollbacks().stream()
            .filter(plan -> plan.target().equals(target) && unfinished.contains(plan.time()))
            .findFirst();
    Markers markers = new Markers(table.storage(), target);
    if (begun.isPresent()) {
      execute(transaction, begun.get(), markers);
    } else if (pending.isPresent()) {
      // Even for a plan that wrote nothing: the rollback's later time keeps the plan's from being
      // given out again, while the clock is behind, to a plan that old messages would then name.
      execute(transaction, schedule(transaction, pending.get(), markers), markers);
    }
    pending.ifPresent(transaction::remove);
    markers.deleteAll();
    new Heartbeat(table.storage(), target).stop();
    return true;
  }

  private static RollbackPlan schedule(
      Transaction transaction, TimelineInstant target, Markers markers) {
    RollbackPlan plan =
        new RollbackPlan(
            transaction.newInstantTime(),
            target.time(),
            target.action().word(),
            markers.markedFiles());
    // The point of no return: no completion passes its checks once this file names its instant.
    transaction.publish(
        InstantFile.requested(plan.time(), Action.ROLLBACK),
        RollbackCodec.encodePlan(plan, markers.markedSharedLogs(), markers.storage()));
    return plan;
  }

  private static void execute(Transaction transaction, RollbackPlan plan, Markers markers) {
    Table table = transaction.table();
    Instant started = table.platform().now();
    InstantFile inflight = InstantFile.inflight(plan.time(), Action.ROLLBACK);
    Timeline timeline = table.readTimeline();
    if (timeline.bytes(inflight).isEmpty()) {
      transaction.publish(inflight, new byte[0]);
    }
    Stream.concat(plan.files().stream(), markers.markedFiles().stream())
        .distinct()
        .forEach(table.storage()::delete);
    Map<String, Long> logs =
        SharedLogs.cancel(table.storage(), plan.target(), markers.markedSharedLogs());
    Duration took = Duration.between(started, table.platform().now());
    byte[] metadata = RollbackCodec.encodeMetadata(plan, logs, took, table.storage());
    if (timeline.write(plan.target()).filter(write -> write.state() == State.REQUESTED).isEmpty()) {
      transaction.updateMetadataTable(
          (bridge, target) -> bridge.recordRollback(target, plan.time(), metadata));
    }
    transaction.publishCompleted(inflight, metadata);
  }
}
