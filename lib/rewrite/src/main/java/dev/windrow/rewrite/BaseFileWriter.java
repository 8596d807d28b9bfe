package dev.windrow.rewrite;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.record.RecordShredder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.write.ChunkEncoder;
import dev.windrow.rewrite.write.ParquetOutput;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.generic.GenericRecord;

/**
 * Writes new rows to one base file, and fills the five meta columns. For one thread at a time.
 * Closing it before {@link #finish} deletes the file.
 */
public final class BaseFileWriter implements AutoCloseable {
  private static final int BATCH_ROWS = 1024;

  private final String location;
  private final OutputFile file;
  private final boolean populatesMetaFields;
  private final String commitTime;
  private final String sequencePrefix;
  private final String partitionPath;
  private final FileSchema schema;
  private final WriteOptions options;
  private final RecordShredder shredder;
  private final ParquetOutput output;
  private final long startNanos = System.nanoTime();
  private List<ChunkEncoder> encoders;
  private long rows;
  private long rowGroupRows;
  private boolean usable = true;

  /**
   * @param fileIndex a number that no other file of the commit has, for unique sequence numbers
   */
  public BaseFileWriter(
      Storage storage,
      OutputFile file,
      FileShape shape,
      RewriteSettings settings,
      InstantTime commit,
      String partitionPath,
      int fileIndex) {
    this.location = storage.locationOf(file.path());
    this.file = file;
    this.populatesMetaFields = shape.populatesMetaFields();
    this.commitTime = commit.text();
    this.sequencePrefix = commitTime + "_" + fileIndex + "_";
    this.partitionPath = partitionPath;
    this.schema = FileSchema.of(shape.tableSchema());
    this.options = settings.writeOptions(shape, Optional.empty());
    this.shredder = new RecordShredder(schema);
    this.output = new ParquetOutput(storage, file.path(), schema, options);
    this.encoders = schema.leaves().stream().map(output::newEncoder).toList();
  }

  /**
   * Adds a row whose values are in Avro's generic form, so a date is an Integer and a decimal its
   * bytes. After a failure the writer can only be closed.
   */
  public void write(String recordKey, GenericRecord row) {
    requireUsable();
    usable = false;
    if (populatesMetaFields && recordKey.isEmpty()) {
      throw new WindrowException(
          "Cannot write row %d to %s: its record key is empty.".formatted(rows + 1, location));
    }
    addMeta(MetaColumns.COMMIT_TIME, commitTime);
    addMeta(MetaColumns.SEQUENCE_NUMBER, sequencePrefix + rows);
    addMeta(MetaColumns.RECORD_KEY, recordKey);
    addMeta(MetaColumns.PARTITION_PATH, partitionPath);
    shredder.addMeta(MetaColumns.FILE_NAME, file.fileName());
    try {
      shredder.addRow(row);
    } catch (RecordShredder.UnfitValue unfit) {
      throw new WindrowException(
          "Cannot write the row with key '%s' to %s: %s."
              .formatted(recordKey, location, unfit.getMessage()),
          unfit);
    }
    rows++;
    if (++rowGroupRows % BATCH_ROWS == 0 || waitingBytes() >= ColumnBatch.FULL_BYTES) {
      encodeWaitingRows();
      if (encodedBytes() >= options.rowGroupBytes()) {
        endRowGroup();
      }
    }
    usable = true;
  }

  /** About the size of the file if it ended now. It errs high, by what is not yet compressed. */
  public long estimatedBytes() {
    return output.dataBytes() + output.bloomFilterBytes() + encodedBytes() + waitingBytes();
  }

  public WrittenFile finish() {
    requireUsable();
    usable = false;
    encodeWaitingRows();
    if (rowGroupRows > 0) {
      endRowGroup();
    }
    long bytes = output.finish(Map.of());
    return new WrittenFile(file, rows, bytes, (System.nanoTime() - startNanos) / 1_000_000);
  }

  @Override
  public void close() {
    usable = false;
    output.close();
  }

  private void addMeta(int column, String value) {
    shredder.addMeta(column, populatesMetaFields ? value : null);
  }

  private long waitingBytes() {
    long total = 0;
    for (ColumnBatch batch : shredder.batches()) {
      total += batch.bytesHeld();
    }
    return total;
  }

  private long encodedBytes() {
    long total = 0;
    for (ChunkEncoder encoder : encoders) {
      total += encoder.estimatedBytes();
    }
    return total;
  }

  private void encodeWaitingRows() {
    for (int column = 0; column < encoders.size(); column++) {
      ColumnBatch batch = shredder.batches().get(column);
      encoders.get(column).add(batch);
      batch.clear();
    }
  }

  private void endRowGroup() {
    output.writeRowGroup(rowGroupRows, column -> encoders.get(column).finish());
    encoders = schema.leaves().stream().map(output::newEncoder).toList();
    rowGroupRows = 0;
  }

  private void requireUsable() {
    if (!usable) {
      throw new IllegalStateException(
          "The writer of %s has finished or failed.".formatted(location));
    }
  }
}
