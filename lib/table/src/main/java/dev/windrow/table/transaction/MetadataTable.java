package dev.windrow.table.transaction;

import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Hudi's metadata table, which lists a table's files for Hudi's readers. It has to learn of each
 * instant before that instant completes. Callers hold the table lock, and call only for tables that
 * have a metadata table. All calls may be repeated, also after a process died inside one.
 */
public interface MetadataTable {
  /**
   * The table to update.
   *
   * @param hadoopSettings what Hadoop needs to reach the storage
   * @param zone in which the table's instant times are written
   * @param checkLock throws once the caller has lost the table lock; to be run before each write
   */
  record Target(
      Storage storage, Map<String, String> hadoopSettings, ZoneId zone, Runnable checkLock) {}

  /** Refuses a table on which every update would fail. Needs no lock, and writes nothing. */
  default void requireUsable(Storage table) {}

  /** Records an inflight write's files, given the bytes that its completed file will hold. */
  void recordCommit(Target table, InstantFile inflight, byte[] metadata);

  /** Also passes on the key changes that a record index needs. The default ignores them. */
  default void recordCommit(Target table, InstantFile inflight, byte[] metadata, KeyChanges keys) {
    recordCommit(table, inflight, metadata);
  }

  /**
   * Undoes what was recorded for an inflight rollback's target, whose files are deleted. The
   * metadata is what the rollback's completed file will hold.
   */
  void recordRollback(Target table, InstantTime rollback, byte[] metadata);

  /** Removes the files that an inflight clean has deleted, given its completed file's bytes. */
  void recordClean(Target table, InstantTime clean, byte[] metadata);

  /** Undoes whatever was recorded for a pending instant that a restore is about to remove. */
  default void discard(Target table, InstantTime pending) {
    throw new UnsupportedOperationException("discard");
  }

  /**
   * Makes the listing and the indexes agree with the table, in one update under the time of an
   * inflight restore or rollback. The undone writes have left the timeline and storage. Their own
   * updates stay, since they may have been compacted.
   *
   * @param partitions those in which rows have changed
   */
  default void resync(Target table, InstantTime undo, List<String> partitions) {
    throw new UnsupportedOperationException("resync");
  }

  /** Compacts, cleans and archives the metadata table itself. Every update so far is final. */
  void tidy(Target table);
}
