package dev.windrow.rewrite.batch;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns single rows into bytes that can be sorted and spilled, and those into batches again. */
public final class RowPacker {
  private final FileSchema schema;
  private final int[] columns;
  private final Bytes buffer = new Bytes();

  /** Packs only these columns, so the others are empty after unpacking. Not thread-safe. */
  public RowPacker(FileSchema schema, List<LeafColumn> columns) {
    this.schema = schema;
    this.columns = columns.stream().mapToInt(LeafColumn::index).toArray();
  }

  public static RowPacker ofNewRows(FileSchema schema) {
    return new RowPacker(schema, columnsOfNewRows(schema));
  }

  /** The columns that a new row has: its record key and the data columns. */
  public static List<LeafColumn> columnsOfNewRows(FileSchema schema) {
    return Stream.concat(
            Stream.of(schema.leaf(MetaColumns.RECORD_KEY)), schema.ownLeaves().stream())
        .toList();
  }

  public byte[] pack(RowBatch batch, int row) {
    buffer.size = 0;
    for (int column : columns) {
      batch.indexed(column).pack(row, buffer);
    }
    return buffer.toArray();
  }

  /** Packs one column. A packed row is its packed columns, one after the other. */
  public byte[] pack(RowBatch batch, int row, LeafColumn column) {
    buffer.size = 0;
    batch.indexed(column.index()).pack(row, buffer);
    return buffer.toArray();
  }

  /** Appends one packed column of a row. */
  public static void pack(RowBatch batch, int row, LeafColumn column, Bytes target) {
    batch.indexed(column.index()).pack(row, target);
  }

  /** Where each packed column of a row starts, and last where the row ends. */
  public int[] cellStarts(byte[] row) {
    int[] starts = new int[columns.length + 1];
    for (int cell = 0; cell < columns.length; cell++) {
      starts[cell + 1] =
          IndexedColumn.endOfPacked(row, starts[cell], schema.leaf(columns[cell]).shape());
    }
    return starts;
  }

  /** Takes a packed row apart into its packed columns. */
  public List<byte[]> split(byte[] row) {
    int[] starts = cellStarts(row);
    return IntStream.range(0, columns.length)
        .mapToObj(cell -> Arrays.copyOfRange(row, starts[cell], starts[cell + 1]))
        .toList();
  }

  /** Unpacks rows into one batch, until the batch is full or the rows end. */
  public RowBatch unpack(Iterator<byte[]> packed) {
    List<ColumnBatch> batches = RowBatch.emptyColumns(schema);
    int rows = 0;
    for (long bytes = 0; bytes < RowBatch.FULL_BYTES && packed.hasNext(); rows++) {
      byte[] row = packed.next();
      int at = 0;
      for (int column : columns) {
        at = IndexedColumn.unpack(row, at, batches.get(column));
      }
      bytes += row.length + (long) columns.length * ColumnBatch.ENTRY_BYTES;
    }
    return new RowBatch(schema, batches, rows);
  }
}
