package dev.windrow.client.filter;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.SchemaNode;
import java.util.BitSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Whether a field outside lists and maps is null. It may itself be a record, a list or a map.
 *
 * @param column the first column below the field
 */
record NullCheck(SchemaNode field, LeafColumn column, boolean wantsNull) implements Filter {
  @Override
  public BitSet matches(RowBatch rows) {
    ColumnBatch levels = rows.column(column.index());
    BitSet matches = new BitSet();
    for (int row = 0, entry = 0;
        row < rows.rows();
        row++, entry = levels.entryAfterRows(entry, 1)) {
      if ((levels.definitions[entry] < field.definition()) == wantsNull) {
        matches.set(row);
      }
    }
    return matches;
  }

  @Override
  public Stream<LeafColumn> inputs() {
    return Stream.of(column);
  }

  @Override
  public boolean mayMatch(Function<LeafColumn, ColumnRange> ranges) {
    return columns()
        .map(ranges)
        .allMatch(range -> wantsNull ? range.hasNulls() : range.hasValues());
  }

  @Override
  public Stream<LeafColumn> columns() {
    return field.kind() == SchemaNode.Kind.VALUE ? inputs() : Stream.empty();
  }
}
