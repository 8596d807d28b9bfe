package dev.windrow.rewrite;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.convert.CalendarRebase;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.rewrite.read.ReadAhead;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a Parquet file in batches, with the conversions of a rewrite. It keeps no file open. */
public final class BaseFileReader {
  /** Far more than one page of each column, because a page that spans two batches is read twice. */
  static final long MAX_LOADED_BYTES = 48L << 20;

  private final ParquetInput stored;
  private final InputRows input;

  /** Reads the footer, and refuses a file that does not fit the table's schema. */
  public BaseFileReader(Storage storage, String path, FileShape shape) {
    this(ReadAhead.ofOneCore(storage), path, shape);
  }

  /** The same for one of several files that are fetched ahead together. */
  public BaseFileReader(ReadAhead storage, String path, FileShape shape) {
    stored = new ParquetInput.Opener(storage).open(path);
    input = shape.rowsOf(storage, List.of(stored), FileSchema.of(shape.tableSchema()));
  }

  public FileSchema schema() {
    return input.schema();
  }

  public long rows() {
    return input.rows();
  }

  /**
   * Splits the rows into ranges for which these columns fit in memory, and begins to fetch them.
   */
  public List<RowRange> ranges(List<LeafColumn> columns) {
    input.expect(columns);
    return input.ranges(columns, MAX_LOADED_BYTES);
  }

  /** Reads some columns of a range, and leaves the others empty. */
  public RowBatch load(RowRange range, List<LeafColumn> columns, RewriteThreads workers) {
    input.releaseBefore(range.from());
    List<ColumnBatch> batches = new ArrayList<>(RowBatch.emptyColumns(schema()));
    List<ColumnBatch> loaded =
        workers.map(columns, leaf -> input.load(leaf, range, workers::checkpoint));
    for (int i = 0; i < columns.size(); i++) {
      batches.set(columns.get(i).index(), loaded.get(i));
    }
    return new RowBatch(schema(), batches, Math.toIntExact(range.count()));
  }

  ParquetInput stored() {
    return stored;
  }

  InputRows input() {
    return input;
  }

  Map<String, String> footerEntries() {
    return CalendarRebase.footerEntriesToCopy(Stream.of(stored.entries()));
  }
}
