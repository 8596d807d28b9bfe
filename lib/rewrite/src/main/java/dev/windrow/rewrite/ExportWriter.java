package dev.windrow.rewrite;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.write.ChunkEncoder;
import dev.windrow.rewrite.write.ParquetOutput;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

/**
 * Writes some of a table's columns to a Parquet file that belongs to no table. Closing it before
 * {@link #finish} deletes the file.
 */
public final class ExportWriter implements AutoCloseable {
  private final FileSchema schema;
  private final WriteOptions options;
  private final RewriteThreads workers;
  private final ParquetOutput output;
  private List<ChunkEncoder> encoders;
  private long rowGroupRows;

  /** The fields of the row type are top-level fields of the batches, in any order. */
  public ExportWriter(
      Storage storage,
      OutputFile file,
      Schema rowType,
      RewriteSettings settings,
      RewriteThreads workers) {
    this.schema = FileSchema.withoutMetaColumns(rowType);
    this.options = settings.exportOptions();
    this.workers = workers;
    this.output =
        new ParquetOutput(storage, file.path(), file.target(), schema, options, Optional.empty());
    this.encoders = newEncoders();
  }

  public void add(RowBatch batch) {
    FileSchema table = batch.schema();
    List<LeafColumn> sources =
        table.leavesOf(
            schema.root().children().stream()
                .map(field -> table.root().child(field.name()).orElseThrow())
                .toList());
    workers.forEach(
        schema.leaves(),
        leaf -> encoders.get(leaf.index()).add(batch.column(sources.get(leaf.index()).index())));
    rowGroupRows += batch.rows();
    if (encoders.stream().mapToLong(ChunkEncoder::estimatedBytes).sum()
        >= options.rowGroupBytes()) {
      endRowGroup();
    }
  }

  public void finish() {
    endRowGroup();
    output.finish(Map.of());
  }

  @Override
  public void close() {
    output.close();
  }

  private void endRowGroup() {
    if (rowGroupRows > 0) {
      output.writeRowGroup(rowGroupRows, workers.map(encoders, ChunkEncoder::finish)::get);
      encoders = newEncoders();
      rowGroupRows = 0;
    }
  }

  private List<ChunkEncoder> newEncoders() {
    return schema.leaves().stream().map(output::newEncoder).toList();
  }
}
