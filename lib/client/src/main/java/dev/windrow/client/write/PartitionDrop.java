package dev.windrow.client.write;

import dev.windrow.client.Commit;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.ReplaceRequest;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.EagerRollback;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.RollingMetadata;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replacecommit that writes no file. It holds the lock from before its requested file until it
 * has completed. So a drop that the next holder finds pending is dead, however fresh its heartbeat.
 */
public record PartitionDrop(Table table, TableServices services, Duration lockWait) {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionDrop.class);

  /** Carries out a plan that this planner made, unless its partitions have changed since. */
  public ReplaceResult<ReplacePlan> run(ReplacePlanner planner, ReplacePlan intended) {
    if (intended.partitions().isEmpty()) {
      return new ReplaceResult<>(intended, Optional.empty());
    }
    LosingClusterings clusterings = new LosingClusterings(table, services);
    FailedWriteCleaner.rollBack(table, lockWait);
    clusterings.cancelHudis(planner, intended);
    ReplacePlan plan = intended;
    Optional<InstantTime> time = Optional.empty();
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      ReplacePlanner locked = plannerWithoutDeadDrops(transaction);
      plan = locked.planDrop(intended.paths()).after(intended);
      locked.requireNoConflict(plan, planner.timeline(), /* isOfTable= */ false);
      if (!plan.groups().isEmpty()) {
        time = Optional.of(transaction.newInstantTime());
        commit(transaction, time.get(), locked.timeline(), plan);
      }
    } catch (RuntimeException failure) {
      if (time.filter(begun -> Interrupts.deferredDuring(() -> hasCompleted(begun, failure)))
          .isEmpty()) {
        throw failure;
      }
    }
    time.ifPresent(this::deleteHeartbeat);
    clusterings.concludeOwn(plan);
    return new ReplaceResult<>(plan, time.map(done -> new Commit(done.text(), 0, 0, 0, 0)));
  }

  private ReplacePlanner plannerWithoutDeadDrops(Transaction transaction) {
    Timeline timeline = table.readTimeline();
    table.requireNoMaintenance(timeline, "drop partitions of");
    ReplacePlanner planner = new ReplacePlanner(table, timeline, Optional.empty());
    for (InstantTime dead : planner.pendingDrops()) {
      // A process that has lost the lock must not take its successor's drop for a dead one.
      transaction.requireLock();
      LOG.warn("Rolling back the drop {} of {}, which was cut short.", dead, table.location());
      Rollback.run(transaction, dead);
    }
    return planner.pendingDrops().isEmpty()
        ? planner
        : new ReplacePlanner(table, table.readTimeline(), Optional.empty());
  }

  private void commit(
      Transaction transaction, InstantTime time, Timeline timeline, ReplacePlan plan) {
    TableSchema schema = TableSchema.current(table, timeline);
    Map<String, String> extra =
        RollingMetadata.withSchema(table, timeline, Action.REPLACE_COMMIT, schema);
    InstantFile inflight = InstantFile.inflight(time, Action.REPLACE_COMMIT);
    try (Platform.Repetition heartbeat = PendingCommit.startHeartbeat(table, time)) {
      PendingCommit.publishPending(
          transaction,
          inflight,
          new CommitMetadata(ReplaceRequest.DROP, List.of(), List.of(), Map.of()));
      schema.ids().ifPresent(ids -> ids.history().repeatFor(time, transaction, timeline));
      EagerRollback.allowAfter(table, timeline, time);
      Interrupts.check();
      transaction.complete(
          inflight, new CommitMetadata(ReplaceRequest.DROP, List.of(), plan.groups(), extra));
    }
  }

  /**
   * Rolls back a drop that has failed, unless only the reply was lost. Taking the lock anew shuts
   * out a storage request that is still in flight.
   */
  private boolean hasCompleted(InstantTime time, RuntimeException failure) {
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      return !Rollback.run(transaction, time)
          && (table.readTimeline().isCompleted(time) || table.archive().hasWrite(time));
    } catch (TransientException again) {
      failure.addSuppressed(again);
      throw new TransientException(
          "It is unknown whether the drop %s of %s has completed, so run it again. %s"
              .formatted(time, table.location(), failure.getMessage()),
          failure);
    }
  }

  private void deleteHeartbeat(InstantTime time) {
    try {
      Interrupts.runDeferred(new Heartbeat(table.storage(), time)::stop);
    } catch (TransientException failure) {
      LOG.debug("The heartbeat of the completed drop {} is left behind.", time, failure);
    }
  }
}
