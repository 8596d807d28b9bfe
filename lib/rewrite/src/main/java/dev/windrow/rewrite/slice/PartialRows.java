package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.MergeRules;
import dev.windrow.table.WindrowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Packs and combines the rows that leave columns to an earlier version. In a partial update each
 * column is a length, 0 if absent, and a packed value. Not thread-safe.
 */
public final class PartialRows {
  private final List<LeafColumn> columns;
  private final RowPacker packer;
  private final GapFiller gaps;

  /** For rows of these columns. */
  public PartialRows(FileSchema schema, List<LeafColumn> columns, MergeRules rules) {
    this.columns = columns;
    this.packer = new RowPacker(schema, columns);
    this.gaps = new GapFiller(schema, columns, packer, rules);
  }

  RowPacker packer() {
    return packer;
  }

  GapFiller gaps() {
    return gaps;
  }

  /** Packs the columns that a batch has. */
  byte[] pack(RowBatch batch, int row) {
    List<byte[]> cells = new ArrayList<>(columns.size());
    for (LeafColumn leaf : columns) {
      boolean isAbsent = batch.column(leaf.index()).rows == 0;
      cells.add(isAbsent ? LogRecord.NOTHING : packer.pack(batch, row, leaf));
    }
    return join(cells);
  }

  /** Fills the columns that a partial row lacks from the other record, which may be partial too. */
  LogRecord over(LogRecord partial, LogRecord other) {
    boolean isWhole = other.kind() == LogRecord.Kind.ROW;
    List<byte[]> top = split(partial.body());
    List<byte[]> below = isWhole ? packer.split(other.body()) : split(other.body());
    List<byte[]> cells =
        IntStream.range(0, top.size())
            .mapToObj(i -> top.get(i).length > 0 ? top.get(i) : below.get(i))
            .toList();
    return new LogRecord(
        other.kind(),
        partial.rank().length > 0 ? partial.rank() : other.rank(),
        isWhole ? concatenate(cells) : join(cells));
  }

  /** Completes a partial row that has no earlier version, with nulls where the schema allows. */
  byte[] alone(
      LogRecord partial, FileSchema schema, Function<LeafColumn, WindrowException> lacking) {
    List<byte[]> cells = split(partial.body());
    for (int i = 0; i < cells.size(); i++) {
      LeafColumn leaf = columns.get(i);
      if (cells.get(i).length == 0) {
        String field = leaf.descriptor().getPath()[0];
        if (schema.root().child(field).filter(SchemaNode::optional).isEmpty()) {
          throw lacking.apply(leaf);
        }
        List<ColumnBatch> nulls = RowBatch.emptyColumns(schema);
        nulls.get(leaf.index()).addEntry(0, 0);
        cells.set(i, packer.pack(new RowBatch(schema, nulls, 1), 0, leaf));
      }
    }
    return concatenate(cells);
  }

  private static List<byte[]> split(byte[] joined) {
    List<byte[]> cells = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(joined); in.hasRemaining(); ) {
      byte[] cell = new byte[in.getInt()];
      in.get(cell);
      cells.add(cell);
    }
    return cells;
  }

  private static byte[] join(List<byte[]> cells) {
    ByteBuffer out =
        ByteBuffer.allocate(cells.stream().mapToInt(cell -> Integer.BYTES + cell.length).sum());
    cells.forEach(cell -> out.putInt(cell.length).put(cell));
    return out.array();
  }

  private static byte[] concatenate(List<byte[]> cells) {
    ByteBuffer out = ByteBuffer.allocate(cells.stream().mapToInt(cell -> cell.length).sum());
    cells.forEach(out::put);
    return out.array();
  }
}
