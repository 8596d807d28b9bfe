package dev.windrow.rewrite.convert;

import dev.windrow.rewrite.column.Constant;
import org.apache.parquet.column.ColumnDescriptor;

/** Where one file has the values of one of the table's columns. */
public sealed interface ColumnOrigin {
  /** The file lacks the column, and every row has the same value. */
  record Filled(Constant value) implements ColumnOrigin {}

  /** The file's column number {@code index} gives the values, or at least where the nulls go. */
  record Stored(int index, ColumnDescriptor descriptor, BatchAdapter adapter)
      implements ColumnOrigin {}
}
