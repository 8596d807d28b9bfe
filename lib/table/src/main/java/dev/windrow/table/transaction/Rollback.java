package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.log.LogBlockRollback;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    Optional<RollbackPlan> begun = timeline.unfinishedRollbackOf(target);
    Markers markers = new Markers(table.storage(), target);
    if (begun.isPresent()) {
      execute(transaction, begun.get(), markers);
    } else if (pending.isPresent()) {
      // A plan that wrote nothing gets a rollback too. Its later time keeps a slow clock from
      // giving the plan's time to a new plan, which old messages would then name.
      execute(transaction, schedule(transaction, pending.get(), markers), markers);
    }
    pending.ifPresent(transaction::remove);
    markers.deleteAll();
    new Heartbeat(table.storage(), target).stop();
    return true;
  }

  /** Completes a rollback whose target has already left the timeline. */
  public static void resume(Transaction transaction, RollbackPlan plan) {
    Markers markers = new Markers(transaction.table().storage(), plan.target());
    execute(transaction, plan, markers);
    markers.deleteAll();
  }

  /** Undoes a run of a pending compaction, and leaves its plan requested. */
  public static void runKeepingPlan(Transaction transaction, InstantTime target) {
    Table table = transaction.table();
    Timeline timeline = table.readTimeline();
    if (!timeline.isPending(target)) {
      return;
    }
    TimelineInstant compaction = timeline.write(target).orElseThrow();
    Markers markers = new Markers(table.storage(), target);
    timeline
        .unfinishedRollbackOf(target)
        .or(
            () ->
                compaction
                    .file(State.INFLIGHT)
                    .map(inflight -> schedule(transaction, compaction, markers)))
        .ifPresent(plan -> execute(transaction, plan, markers));
    transaction.revertToRequested(compaction);
    markers.deleteAll();
  }

  private static RollbackPlan schedule(
      Transaction transaction, TimelineInstant target, Markers markers) {
    RollbackPlan plan =
        new RollbackPlan(
            transaction.newServiceTime(),
            target.time(),
            target.action().word(),
            markers.markedFiles());
    // The point of no return: no completion passes its checks once this file names its instant.
    transaction.publish(
        InstantFile.requested(plan.time(), Action.ROLLBACK),
        RollbackCodec.encodePlan(
            plan,
            LogBlockRollback.stored(markers.storage(), markers.markedSharedLogs()),
            markers.storage()));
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
    List<String> marked = markers.markedFiles();
    // A compaction reruns under its time, so only the lock proves these files are the old run's.
    transaction.requireLock();
    Stream<String> files = Stream.concat(plan.files().stream(), marked.stream()).distinct();
    Map<String, Long> logs = new FileRollback(table.storage(), plan.target()).undo(files).sizes();
    Duration took = Duration.between(started, table.platform().now());
    byte[] metadata = RollbackCodec.encodeMetadata(plan, logs, took, table.storage());
    if (timeline.write(plan.target()).filter(write -> write.state() == State.REQUESTED).isEmpty()) {
      transaction.completeRollback(inflight, metadata);
    } else {
      transaction.publishCompleted(inflight, metadata);
    }
  }
}
