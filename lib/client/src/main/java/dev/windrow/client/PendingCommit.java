package dev.windrow.client;

import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.Partitions;
import java.time.Duration;

/** One commit from its requested file to its completion. Closing it before that rolls it back. */
final class PendingCommit implements AutoCloseable {
  /** Well inside the two minutes after which Hudi's cleaner takes a write for failed. */
  private static final Duration BEAT_INTERVAL = Duration.ofSeconds(20);

  private final Table table;
  private final InstantFile inflight;
  private final Platform.Repetition heartbeat;
  private boolean completed;

  private PendingCommit(Table table, InstantTime time) {
    this.table = table;
    this.inflight = InstantFile.inflight(time, Action.COMMIT);
    this.heartbeat =
        table.platform().repeat(BEAT_INTERVAL, new Heartbeat(table.storage(), time)::beat);
  }

  static PendingCommit begin(Table table) {
    try (Transaction transaction = lock(table)) {
      InstantTime time = transaction.newInstantTime();
      new Heartbeat(table.storage(), time).beat();
      transaction.publish(InstantFile.requested(time, Action.COMMIT), new byte[0]);
      transaction.publish(InstantFile.inflight(time, Action.COMMIT), new byte[0]);
      return new PendingCommit(table, time);
    }
  }

  InstantTime time() {
    return inflight.time();
  }

  /** To be called before a data file is created. */
  void announce(String dataPath) {
    Partitions.create(table.storage(), RelativePaths.parent(dataPath), time());
    new Markers(table.storage(), time()).markCreated(dataPath);
  }

  /** New file groups conflict with nothing, so all there is to check is that it is still wanted. */
  void complete(CommitMetadata commit) {
    try (Transaction transaction = lock(table)) {
      Timeline timeline = table.readTimeline();
      if (!timeline.isPending(time()) || timeline.hasRollbackOf(time())) {
        throw new WindrowException(
            "Another writer rolled back commit %s of %s while it was being written."
                .formatted(time(), table.location()));
      }
      transaction.complete(inflight, commit);
    } catch (TransientException unknown) {
      if (!table.readTimeline().isCompleted(time())) {
        throw unknown;
      }
    }
    completed = true;
  }

  @Override
  public void close() {
    heartbeat.close();
    if (!completed) {
      try (Transaction transaction = lock(table)) {
        Rollback.run(transaction, time());
      }
    }
    new Markers(table.storage(), time()).deleteAll();
    new Heartbeat(table.storage(), time()).stop();
  }

  private static Transaction lock(Table table) {
    return Transaction.begin(table, table.settings().get(TableSettings.LOCK_WAIT));
  }
}
