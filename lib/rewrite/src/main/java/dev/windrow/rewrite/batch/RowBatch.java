package dev.windrow.rewrite.batch;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.sort.LinearKeys;
import dev.windrow.table.MergeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, with one {@link ColumnBatch} for each column of a base file. A column that was not
 * read, or that the writer fills, is empty. Threads may work on different columns at once.
 */
public final class RowBatch {
  /** A producer starts a new batch at this size. */
  public static final long FULL_BYTES = 8L << 20;

  private final FileSchema schema;
  private final List<ColumnBatch> columns;
  private final int rows;
  private final @Nullable IndexedColumn[] indexed;

  public RowBatch(FileSchema schema, List<ColumnBatch> columns, int rows) {
    this.schema = schema;
    this.columns = List.copyOf(columns);
    this.rows = rows;
    this.indexed = new IndexedColumn[columns.size()];
  }

  public static List<ColumnBatch> emptyColumns(FileSchema schema) {
    return schema.leaves().stream().map(leaf -> new ColumnBatch(leaf.shape())).toList();
  }

  public static long bytesHeld(List<ColumnBatch> columns) {
    long total = 0;
    for (ColumnBatch column : columns) {
      total += column.bytesHeld();
    }
    return total;
  }

  public FileSchema schema() {
    return schema;
  }

  public int rows() {
    return rows;
  }

  public long bytesHeld() {
    return bytesHeld(columns);
  }

  public ColumnBatch column(int index) {
    return columns.get(index);
  }

  /** Returns the column, indexed for access by row. The column must not change afterwards. */
  public IndexedColumn indexed(int index) {
    IndexedColumn column = indexed[index];
    if (column == null) {
      column = new IndexedColumn(columns.get(index));
      indexed[index] = column;
    }
    return column;
  }

  /** Returns the chosen rows, whose numbers must ascend. */
  public RowBatch select(int[] chosen) {
    if (chosen.length == rows) {
      return this;
    }
    List<ColumnBatch> selected = new ArrayList<>(columns.size());
    for (int index = 0; index < columns.size(); index++) {
      selected.add(column(index).rows == 0 ? column(index) : indexed(index).select(chosen));
    }
    return new RowBatch(schema, selected, chosen.length);
  }

  /** A cursor at the first row of each of these columns. */
  public BatchCursor[] cursors(List<LeafColumn> leaves) {
    return leaves.stream()
        .map(leaf -> new BatchCursor(column(leaf.index())))
        .toArray(BatchCursor[]::new);
  }

  /** The numbers of all rows, ascending. */
  public int[] everyRow() {
    return IntStream.range(0, rows).toArray();
  }

  /** Returns a sort key for each row over these columns. Keys compare unsigned, nulls first. */
  public byte[][] ranks(List<LeafColumn> leaves) {
    LinearKeys keys = new LinearKeys(leaves);
    BatchCursor[] cursors = cursors(leaves);
    Bytes key = new Bytes();
    byte[][] ranks = new byte[rows][];
    for (int row = 0; row < rows; row++) {
      key.size = 0;
      keys.appendKey(cursors, key);
      ranks[row] = key.toArray();
      for (BatchCursor cursor : cursors) {
        cursor.advance();
      }
    }
    return ranks;
  }

  /** Whether these columns have been read. */
  public boolean has(List<LeafColumn> leaves) {
    return leaves.stream().allMatch(leaf -> column(leaf.index()).rows == rows);
  }

  /**
   * Matches the rows that stand for deletes, by {@code _hoodie_is_deleted} or the table's marker.
   */
  public IntPredicate markedAsDeleted(Optional<MergeRules.DeleteMarker> marker) {
    return marker
        .flatMap(this::rowsWith)
        .map(markedAsDeleted()::or)
        .orElseGet(this::markedAsDeleted);
  }

  private Optional<IntPredicate> rowsWith(MergeRules.DeleteMarker marker) {
    return schema
        .scalar(marker.field())
        .map(field -> schema.leaf(field.firstLeaf()))
        .filter(leaf -> has(List.of(leaf)))
        .map(leaf -> row -> marker.matches(Objects.toString(KeyText.value(leaf, this, row), "")));
  }

  private IntPredicate markedAsDeleted() {
    return schema
        .scalar("_hoodie_is_deleted")
        .filter(
            field ->
                field.avro().getType() == Schema.Type.BOOLEAN && column(field.firstLeaf()).rows > 0)
        .map(field -> indexed(field.firstLeaf()))
        .<IntPredicate>map(marks -> row -> marks.hasValue(row) && marks.value(row) != 0)
        .orElse(row -> false);
  }
}
