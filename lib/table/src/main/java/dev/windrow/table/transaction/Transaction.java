package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Draft;
import dev.windrow.table.storage.FileDraft;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table lock and what may only be done under it.
 *
 * <p>A holder can be paused, lose the lock and wake up. So a timeline file is first written as a
 * draft, then the lock is checked, then the draft is renamed; and each new holder starts by
 * deleting all drafts. The old holder's file therefore appears before the new one reads the
 * timeline, or never.
 */
public final class Transaction implements AutoCloseable {
  /** How long a service waits for the lock before it turns to other tables. */
  public static final Duration BRIEF_WAIT = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);
  private static final String DRAFT_PREFIX = "draft-";

  private final Table table;
  private final TableLock lock;

  private Transaction(Table table, TableLock lock) {
    this.table = table;
    this.lock = lock;
  }

  /** Takes the lock. Fails if the table's properties are no longer those it was opened with. */
  public static Transaction begin(Table table, Duration patience) {
    Transaction transaction = new Transaction(table, TableLocks.acquire(table, patience));
    try {
      discardDrafts(table.storage());
      if (!table.tables().open(table.location()).properties().equals(table.properties())) {
        throw new TransientException(
            "The properties of %s changed while Windrow worked on it.".formatted(table.location()));
      }
      return transaction;
    } catch (RuntimeException failure) {
      transaction.close();
      throw failure;
    }
  }

  public Table table() {
    return table;
  }

  /** Throws if the lock has been lost. */
  public void requireLock() {
    if (!lock.isStillHeld()) {
      throw new TransientException(
          "Another process took over the lock of %s.".formatted(table.location()));
    }
  }

  /** A time above all on the timeline, and below any that the next holder of the lock takes. */
  public InstantTime newInstantTime() {
    LocalDateTime now = LocalDateTime.ofInstant(table.platform().now(), table.timelineZone());
    InstantTime time = table.readTimeline().firstTimeFrom(now);
    if (table.version().recordsCompletionTimes()) {
      table.platform().sleep(table.settings().get(TableSettings.CLOCK_SKEW));
    }
    return time;
  }

  /** A new time for a table service. It is {@link RequestLag backdated} where writers need that. */
  public InstantTime newServiceTime() {
    return table.version().hasWritersThatFailBehindCompactions()
        ? RequestLag.of(table, table.readTimeline()).instantTime()
        : newInstantTime();
  }

  /**
   * Puts a new file on the timeline, whole. If this throws the file may be there all the same, so
   * read the timeline again before deleting anything.
   */
  public void publish(InstantFile file, byte[] content) {
    placeIf(pathOf(file), content, Optional.empty(), () -> true);
  }

  /** Writes the content of a new file. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Like {@link #publish}, makes any new file of the table appear whole and under the lock. */
  public void place(String path, Content content) {
    try (Draft draft = FileDraft.write(table.storage(), newDraftPath(), path, content::writeTo)) {
      publishIf(draft, path, () -> true);
    }
  }

  private boolean placeIf(
      String path, byte[] content, Optional<Instant> modified, BooleanSupplier lastCheck) {
    try (Draft draft = table.storage().draft(newDraftPath(), path, content)) {
      modified.ifPresent(draft::backdate);
      return publishIf(draft, path, lastCheck);
    }
  }

  /** Places nothing, and returns false, unless the last check passes just before the rename. */
  private boolean publishIf(Draft draft, String path, BooleanSupplier lastCheck) {
    requireLock();
    if (!lastCheck.getAsBoolean()) {
      return false;
    }
    if (!draft.publish()) {
      throw new TransientException(
          "Another process created %s first.".formatted(table.storage().locationOf(path)));
    }
    return true;
  }

  private String newDraftPath() {
    return NoteFiles.FOLDER + "/" + DRAFT_PREFIX + table.platform().randomUuid();
  }

  /** Tells the metadata table of an inflight write's files, then makes them visible to readers. */
  public void complete(InstantFile inflight, CommitMetadata commit) {
    complete(inflight, commit, KeyChanges.NONE);
  }

  public void complete(InstantFile inflight, CommitMetadata commit, KeyChanges keys) {
    byte[] content = CommitCodec.encode(commit, inflight.action(), table.version());
    updateMetadataTable((bridge, target) -> bridge.recordCommit(target, inflight, content, keys));
    publishCompleted(inflight, content);
  }

  /**
   * Completes a table service so that no writer fails: the completion is {@link RequestLag
   * backdated}, and appears only once every write with an earlier time can be seen.
   *
   * @param lastCheck looks for such writes, and for any that began since the lock was taken
   * @return false if that check failed, in which case the instant stays inflight
   */
  public boolean completeService(
      InstantFile inflight, CommitMetadata commit, BooleanSupplier lastCheck) {
    byte[] content = CommitCodec.encode(commit, inflight.action(), table.version());
    updateMetadataTable(
        (bridge, target) -> bridge.recordCommit(target, inflight, content, KeyChanges.NONE));
    RequestLag lag = RequestLag.of(table, table.readTimeline());
    Optional<InstantTime> completion =
        Optional.of(lag.instantTime()).filter(time -> table.version().recordsCompletionTimes());
    Instant dated = completion.flatMap(table::momentOf).orElseGet(lag::modificationTime);
    if (completion.isPresent()) {
      table.platform().sleep(table.settings().get(TableSettings.CLOCK_SKEW));
    }
    lag.awaitWritesBefore(dated);
    return placeIf(
        pathOf(InstantFile.completed(inflight.time(), inflight.action(), completion)),
        content,
        Optional.of(dated).filter(time -> completion.isEmpty()),
        lastCheck);
  }

  /** Tells the metadata table which files an inflight clean deleted, then completes the clean. */
  public void completeClean(InstantFile inflight, byte[] metadata) {
    updateMetadataTable((bridge, target) -> bridge.recordClean(target, inflight.time(), metadata));
    publishCompleted(inflight, metadata);
  }

  /** Completes a savepoint, of which the metadata table knows nothing. */
  public void completeSavepoint(InstantFile inflight, byte[] metadata) {
    publishCompleted(inflight, metadata);
  }

  /** Has the metadata table undo its update for the target, then completes a rollback. */
  public void completeRollback(InstantFile inflight, byte[] metadata) {
    updateMetadataTable(
        (bridge, target) -> bridge.recordRollback(target, inflight.time(), metadata));
    publishCompleted(inflight, metadata);
  }

  /**
   * {@link MetadataTable#resync Resyncs} the metadata table, then completes a restore or rollback.
   */
  public void completeWithResync(InstantFile inflight, byte[] metadata, List<String> partitions) {
    updateMetadataTable((bridge, target) -> bridge.resync(target, inflight.time(), partitions));
    publishCompleted(inflight, metadata);
  }

  /** Compacts, cleans and archives the metadata table, if the table has one. */
  public void tidyMetadataTable() {
    updateMetadataTable(MetadataTable::tidy);
  }

  void updateMetadataTable(BiConsumer<MetadataTable, MetadataTable.Target> update) {
    if (table.properties().hasMetadataTable()) {
      requireLock();
      update.accept(
          table.tables().metadataTable(),
          new MetadataTable.Target(
              table.storage(),
              Storages.hadoopSettingsIn(table.settings()),
              table.timelineZone(),
              this::requireLock));
    }
  }

  void publishCompleted(InstantFile inflight, byte[] content) {
    Optional<InstantTime> completion =
        table.version().recordsCompletionTimes() ? Optional.of(newInstantTime()) : Optional.empty();
    publish(InstantFile.completed(inflight.time(), inflight.action(), completion), content);
  }

  /** Takes a pending instant off the timeline. The plan goes last: Hudi needs it while inflight. */
  public void remove(TimelineInstant pending) {
    delete(pending, State.INFLIGHT, State.REQUESTED);
  }

  /**
   * Takes an instant of any state off the timeline, with no rollback instant of its own. A
   * completed file goes last, or a completed service would look like a plan to be run.
   */
  public void erase(TimelineInstant instant) {
    if (instant.isCompleted()) {
      delete(instant, State.REQUESTED, State.INFLIGHT, State.COMPLETED);
      return;
    }
    if (instant.state() == State.INFLIGHT) {
      updateMetadataTable((bridge, target) -> bridge.discard(target, instant.time()));
    }
    remove(instant);
  }

  /** Deletes a savepoint. It protects its files until the last of its own has gone. */
  public void removeSavepoint(TimelineInstant savepoint) {
    delete(savepoint, State.INFLIGHT, State.COMPLETED);
  }

  void revertToRequested(TimelineInstant pending) {
    delete(pending, State.INFLIGHT);
  }

  private void delete(TimelineInstant instant, State... states) {
    for (State state : states) {
      requireLock();
      instant.file(state).ifPresent(file -> table.storage().deleteFiles(List.of(pathOf(file))));
    }
  }

  private String pathOf(InstantFile file) {
    return table.properties().timelineFolder() + "/" + file.name();
  }

  /** Deletes all drafts, so that no earlier holder of the lock can publish one. */
  static void discardDrafts(Storage storage) {
    for (StorageEntry entry : storage.list(NoteFiles.FOLDER)) {
      if (entry.name().startsWith(DRAFT_PREFIX)) {
        storage.delete(NoteFiles.FOLDER + "/" + entry.name());
      }
    }
  }

  /** Never throws: the work is done, and a lock that could not be released expires. */
  @Override
  public void close() {
    // Remote clients refuse to work on an interrupted thread.
    boolean isInterrupted = Thread.interrupted();
    try {
      lock.close();
    } catch (TransientException failure) {
      LOG.warn("The table lock is left to expire. {}", failure.getMessage());
    } finally {
      if (isInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
