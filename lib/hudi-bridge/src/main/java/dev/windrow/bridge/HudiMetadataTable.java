package dev.windrow.bridge;

import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.MetadataTable;
import dev.windrow.table.transaction.MetadataTable.Target;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Updates the metadata table with Hudi's writer. It writes only below {@code .hoodie/metadata}, and
 * never changes a version, a property or the set of indexes. Thread-safe.
 *
 * <p>Hudi's classes take a second to load, so this class names none of them: a run that meets no
 * metadata table never pays for it.
 */
public final class HudiMetadataTable implements MetadataTable {
  private static final Logger LOG = LoggerFactory.getLogger(HudiMetadataTable.class);

  /** Loads the classes of an update in advance. It touches no table and never throws. */
  public static void warmUp() {
    try {
      HudiWarmUp.run();
    } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError failure) {
      LOG.debug("Hudi's classes did not load ahead of need", failure);
    }
  }

  /**
   * The same, after which it reads a table's partition statistics as an update will. It changes
   * nothing.
   */
  public static void warmUp(Storage table) {
    warmUp();
    try {
      HudiWarmUp.readStatistics(table);
    } catch (IOException | RuntimeException | LinkageError failure) {
      LOG.debug("The metadata table was not read ahead of need", failure);
    }
  }

  @Override
  public void requireUsable(Storage table) {
    if (table.list(".hoodie/metadata/.hoodie").isEmpty()) {
      throw new WindrowException(
          "Cannot update the metadata table of %s: it is missing. One write by Hudi builds it again."
              .formatted(table.location()));
    }
  }

  @Override
  public void recordCommit(Target table, InstantFile inflight, byte[] metadata) {
    recordCommit(table, inflight, metadata, KeyChanges.NONE);
  }

  @Override
  public void recordCommit(Target table, InstantFile inflight, byte[] metadata, KeyChanges keys) {
    MetadataTableUpdate.run(
        table,
        "record " + inflight.time(),
        writer -> writer.recordCommit(inflight, metadata, keys));
  }

  @Override
  public void recordClean(Target table, InstantTime clean, byte[] metadata) {
    MetadataTableUpdate.run(
        table, "record clean " + clean, writer -> writer.recordClean(clean, metadata));
  }

  @Override
  public void tidy(Target table) {
    MetadataTableUpdate.run(table, "compact the logs", MetadataWriter::tidy);
  }

  @Override
  public void recordRollback(Target table, InstantTime rollback, byte[] metadata) {
    MetadataTableUpdate.run(
        table, "record rollback " + rollback, writer -> writer.recordRollback(rollback, metadata));
  }

  @Override
  public void discard(Target table, InstantTime pending) {
    MetadataTableUpdate.run(table, "undo " + pending, writer -> writer.discard(pending));
  }

  @Override
  public void resync(Target table, InstantTime undo, List<String> partitions) {
    MetadataTableUpdate.run(
        table, "record " + undo, writer -> writer.resync(undo, table.storage(), partitions));
  }
}
