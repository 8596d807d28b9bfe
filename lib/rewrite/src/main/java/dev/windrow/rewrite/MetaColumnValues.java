package dev.windrow.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.ConstantColumn;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.timeline.InstantTime;
import java.util.Arrays;
import java.util.function.Function;

/**
 * The values of the meta columns for the new rows of one file.
 *
 * @param fileIndex a number that no other file of the commit has, for unique sequence numbers
 */
public record MetaColumnValues(InstantTime commit, String partition, int fileIndex) {

  /** Makes the sequence numbers of {@code count} rows, starting at a position in the file. */
  public ColumnBatch sequenceNumbers(ColumnShape shape, long first, int count) {
    byte[] prefix = (commit + "_" + fileIndex + "_").getBytes(UTF_8);
    byte[] text = Arrays.copyOf(prefix, prefix.length + Long.toString(Long.MAX_VALUE).length());
    ColumnBatch numbers = new ColumnBatch(shape);
    numbers.reserve(count);
    numbers.heap.reserve((long) count * (prefix.length + Long.toString(first + count).length()));
    for (long number = first; number < first + count; number++) {
      int end = prefix.length + 1;
      for (long rest = number; rest >= 10; rest /= 10) {
        end++;
      }
      long rest = number;
      for (int at = end - 1; at >= prefix.length; at--, rest /= 10) {
        text[at] = (byte) ('0' + rest % 10);
      }
      numbers.addEntry(0, shape.maxDefinition());
      numbers.addValue(text, 0, end);
    }
    return numbers;
  }

  /** Fills the meta columns of rows for a log file, where the file name column has the file id. */
  public RowBatch onLogRows(RowBatch batch, long first, String fileId) {
    return withColumns(
        batch,
        leaf ->
            switch (leaf.index()) {
              case MetaColumns.COMMIT_TIME -> repeated(commit.text(), leaf, batch);
              case MetaColumns.SEQUENCE_NUMBER ->
                  sequenceNumbers(leaf.shape(), first, batch.rows());
              case MetaColumns.PARTITION_PATH -> repeated(partition, leaf, batch);
              case MetaColumns.FILE_NAME -> repeated(fileId, leaf, batch);
              default -> batch.column(leaf.index());
            });
  }

  /** Sets the meta columns to null, for a table that does not populate them. */
  public static RowBatch withNullMetaColumns(RowBatch batch) {
    return withColumns(
        batch,
        leaf ->
            leaf.index() < MetaColumns.NAMES.size()
                ? ConstantColumn.ofNull(leaf.shape()).toBatch(batch.rows())
                : batch.column(leaf.index()));
  }

  private static RowBatch withColumns(RowBatch batch, Function<LeafColumn, ColumnBatch> columns) {
    return new RowBatch(
        batch.schema(), batch.schema().leaves().stream().map(columns).toList(), batch.rows());
  }

  private static ColumnBatch repeated(String text, LeafColumn leaf, RowBatch batch) {
    return ConstantColumn.of(leaf.shape(), text).toBatch(batch.rows());
  }
}
