package dev.windrow.client.write;

import static java.util.Objects.requireNonNull;

import dev.windrow.client.Commit;
import dev.windrow.client.WriteConflictException;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.ReplaceRequest;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.EagerRollback;
import dev.windrow.table.transaction.FileRollback;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.RollingMetadata;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileSlice;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One commit from its requested file to its completion. Closing it before that rolls it back. */
final class PendingCommit implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PendingCommit.class);
  private static final int BEATS_BEFORE_EXPIRY = 6;

  /** The wait is short because a process that is asked to stop has 40 seconds in all. */
  private static final Duration LOCK_WAIT_WHEN_INTERRUPTED = Duration.ofSeconds(30);

  /** No rollback and archival fit into this time, so a commit of many files asks storage seldom. */
  private static final Duration TRUSTED_IF_SUPERSEDABLE = Duration.ofSeconds(1);

  /** The commit may have completed or not. */
  static final class UnknownOutcomeException extends TransientException {
    private UnknownOutcomeException(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private enum Stage {
    WRITING,
    COMPLETING,
    COMPLETED
  }

  private final WriteContext context;
  private final Table table;
  private final List<String> announced = new ArrayList<>();
  private @Nullable InstantFile inflight;
  private @Nullable Timeline timelineAtStart;
  private Platform.Repetition heartbeat = () -> {};
  private Stage stage = Stage.WRITING;
  private Instant seenPending = Instant.EPOCH;

  PendingCommit(WriteContext context) {
    this.context = context;
    this.table = context.table();
  }

  /**
   * Rolls back the writes of dead writers, then takes an instant.
   *
   * @param claim runs under the lock, and gives the slices that the commit will change
   */
  void begin(Function<Timeline, List<FileSlice>> claim) {
    FailedWriteCleaner.rollBack(table, lockWait());
    try (Transaction transaction = Transaction.begin(table, lockWait())) {
      Timeline timeline = table.readTimeline();
      table.requireNoMaintenance(timeline, "write to");
      List<WriteStat> claimed = new ArrayList<>();
      for (FileSlice slice : claim.apply(timeline)) {
        Lineage lineage =
            new Lineage(
                Optional.of(slice.baseInstant()).filter(time -> !slice.asInput().paths().isEmpty()),
                "",
                0,
                0,
                0);
        claimed.add(new WriteStat(slice.group(), "", 0, 0, 0, lineage));
      }
      InstantFile file = InstantFile.inflight(transaction.newInstantTime(), context.action());
      inflight = file;
      timelineAtStart = timeline;
      seenPending = table.platform().now();
      heartbeat = startHeartbeat(table, file.time());
      publishPending(
          transaction, file, metadata(claimed, List.of(), context.annex().whilePending()));
    }
  }

  static Platform.Repetition startHeartbeat(Table table, InstantTime time) {
    Heartbeat beats = new Heartbeat(table.storage(), time);
    beats.start();
    Duration expiry = StalledWriteDetector.heartbeatExpiry(table);
    return table.platform().repeat(expiry.dividedBy(BEATS_BEFORE_EXPIRY), beats::beat);
  }

  /** Writes the requested and the inflight file. */
  static void publishPending(Transaction transaction, InstantFile inflight, CommitMetadata intent) {
    transaction.publish(
        InstantFile.requested(inflight.time(), inflight.action()),
        inflight.action() == Action.REPLACE_COMMIT
            ? ReplaceRequest.encode(intent.operation())
            : new byte[0]);
    transaction.publish(
        inflight, CommitCodec.encode(intent, inflight.action(), transaction.table().version()));
  }

  boolean hasBegun() {
    return inflight != null;
  }

  InstantTime time() {
    return requireNonNull(inflight).time();
  }

  Timeline timelineAtStart() {
    return requireNonNull(timelineAtStart);
  }

  int announcedFiles() {
    return announced.size();
  }

  /** Writes the marker of a data file. It must be called before the file is created. */
  void announce(String dataPath, BiConsumer<Markers, String> marking) {
    Interrupts.check();
    requireStillPending();
    announced.add(dataPath);
    marking.accept(new Markers(table.storage(), time()), dataPath);
  }

  /**
   * Throws if the commit was rolled back while its process was paused. Once archival has passed its
   * instant, readers would take a file that it finishes for a committed one. Call it between
   * creating a file and finishing it, since a rollback after that deletes the file.
   */
  void requireStillPending() {
    Duration trusted =
        context.annex().canBeSuperseded()
            ? TRUSTED_IF_SUPERSEDABLE
            : StalledWriteDetector.heartbeatExpiry(table);
    if (table.platform().isStale(seenPending, trusted)) {
      seenPending = table.platform().now();
      if (!table.storage().hasFile(timelineAtStart().pathOf(requireNonNull(inflight)))) {
        throw rolledBack();
      }
    }
  }

  /**
   * Makes the files visible.
   *
   * @param outdated how many rows lost to stored ones
   * @param check runs under the lock, and throws on a conflict
   */
  Commit complete(
      List<WriteStat> written, KeyChanges keys, long outdated, Consumer<Timeline> check) {
    return completeReplacing(
        written,
        keys,
        outdated,
        timeline -> {
          check.accept(timeline);
          return List.of();
        });
  }

  /** The same, with a check that also gives the file groups that the commit replaces. */
  Commit completeReplacing(
      List<WriteStat> written,
      KeyChanges keys,
      long outdated,
      Function<Timeline, List<FileGroupId>> check) {
    try (Transaction transaction = Transaction.begin(table, lockWait())) {
      Timeline timeline = table.readTimeline();
      if (!timeline.isPending(time()) || timeline.hasRollbackOf(time())) {
        throw rolledBack();
      }
      table.requireNoMaintenance(timeline, "write to");
      TableSchema schema = context.schemaToCommit(timeline);
      List<FileGroupId> replaced = check.apply(timeline);
      InstantFile file = requireNonNull(inflight);
      Map<String, String> extra =
          RollingMetadata.withSchema(table, timeline, file.action(), schema);
      context.annex().complete(timeline, time(), extra);
      schema.ids().ifPresent(ids -> ids.history().repeatFor(time(), transaction, timeline));
      EagerRollback.allowAfter(table, timeline, time());
      Interrupts.check();
      stage = Stage.COMPLETING;
      transaction.complete(file, metadata(written, replaced, extra), keys);
    } catch (RuntimeException failure) {
      boolean mayHaveCompleted =
          stage == Stage.COMPLETING
              && (failure instanceof TransientException || Interrupts.isPending());
      Duration lockWait = lockWait();
      if (!mayHaveCompleted || !Interrupts.deferredDuring(() -> hasCompleted(failure, lockWait))) {
        throw failure;
      }
    }
    stage = Stage.COMPLETED;
    return new Commit(
        time().text(),
        total(written, Lineage::inserts),
        total(written, Lineage::updates),
        total(written, Lineage::deletes),
        written.size(),
        outdated);
  }

  /** Rolls back an incomplete commit. It never throws: a later write does what is left. */
  @Override
  public void close() {
    heartbeat.close();
    if (!hasBegun()) {
      return;
    }
    Duration lockWait = lockWait();
    try {
      Interrupts.runDeferred(() -> cleanUp(lockWait));
    } catch (WindrowException | CancellationException failure) {
      LOG.warn(
          "Could not clear up after commit {}, which a later write will do. {}",
          time(),
          failure.getMessage());
    }
  }

  private void cleanUp(Duration lockWait) {
    if (stage != Stage.COMPLETED) {
      rollBack(lockWait);
    }
    new Markers(table.storage(), time()).deleteAll();
    new Heartbeat(table.storage(), time()).stop();
  }

  /** Whether the commit completed. The lock shuts out a storage request that is still in flight. */
  private boolean hasCompleted(RuntimeException failure, Duration lockWait) {
    try (Transaction transaction = Transaction.begin(reopened(), lockWait)) {
      return transaction.table().readTimeline().isCompleted(time())
          || table.archive().hasWrite(time());
    } catch (TransientException | CancellationException again) {
      failure.addSuppressed(again);
      throw new UnknownOutcomeException(
          "It is unknown whether commit %s of %s has completed, so look at its timeline before you write these rows again. %s"
              .formatted(time(), table.location(), failure.getMessage()),
          failure);
    }
  }

  private void rollBack(Duration lockWait) {
    try (Transaction transaction = Transaction.begin(reopened(), lockWait)) {
      Timeline timeline = transaction.table().readTimeline();
      if (!timeline.isPending(time())
          && (stage == Stage.WRITING || !timeline.isCommitted(time()))) {
        // Another writer rolled this commit back, and missed the files written since.
        new FileRollback(table.storage(), time()).undoUnmarked(announced);
      }
      Rollback.run(transaction, time());
    }
  }

  private WriteConflictException rolledBack() {
    return new WriteConflictException(
        "Another writer rolled back commit %s of %s while it was being written."
            .formatted(time(), table.location()));
  }

  private Table reopened() {
    return table.tables().open(table.location());
  }

  private CommitMetadata metadata(
      List<WriteStat> stats, List<FileGroupId> replaced, Map<String, String> extra) {
    return new CommitMetadata(context.operation().name(), stats, replaced, extra);
  }

  private Duration lockWait() {
    Duration wait = table.settings().get(TableSettings.LOCK_WAIT);
    return Interrupts.isPending()
        ? Collections.min(List.of(wait, LOCK_WAIT_WHEN_INTERRUPTED))
        : wait;
  }

  private static long total(List<WriteStat> written, ToLongFunction<Lineage> count) {
    return written.stream().map(WriteStat::lineage).mapToLong(count).sum();
  }
}
