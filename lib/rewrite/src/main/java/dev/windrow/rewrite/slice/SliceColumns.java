package dev.windrow.rewrite.slice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import java.util.List;

/**
 * The columns that a merge reads.
 *
 * @param keys the stored key, or the key fields in a table that stores none
 * @param kept the columns that the merged rows have
 */
record SliceColumns(
    FileSchema schema, KeyText keys, MergePrecedence precedence, List<LeafColumn> kept) {
  static SliceColumns of(Table table, FileSchema schema, List<LeafColumn> kept) {
    List<LeafColumn> keys =
        table.properties().populatesMetaFields()
            ? List.of(schema.leaf(MetaColumns.RECORD_KEY))
            : table.properties().keyFields().stream()
                .map(field -> keyColumn(table, schema, field))
                .toList();
    if (keys.isEmpty()) {
      throw RefusalException.cannotServe(
          table.location(), "log files, but neither stored keys nor a key column");
    }
    return new SliceColumns(
        schema, new KeyText(keys, keys.size() > 1), MergePrecedence.of(table, schema), kept);
  }

  private static LeafColumn keyColumn(Table table, FileSchema schema, String field) {
    return schema
        .scalar(field)
        .map(node -> schema.leaf(node.firstLeaf()))
        .orElseThrow(
            () ->
                new WindrowException(
                    "Cannot merge the logs of %s: its schema lacks the key column '%s'."
                        .formatted(table.location(), field)));
  }

  /** Returns a new packer of partial rows, since each thread needs its own. */
  PartialRows newPartialRows() {
    return new PartialRows(schema, kept, precedence.rules());
  }

  /** The keys of a batch as a column of text, in which a missing key is empty or null. */
  IndexedColumn keysOf(RowBatch batch) {
    LeafColumn stored = schema.leaf(MetaColumns.RECORD_KEY);
    if (keys.columns().contains(stored)) {
      return batch.indexed(stored.index());
    }
    ColumnBatch column = new ColumnBatch(stored.shape());
    for (int row = 0; row < batch.rows(); row++) {
      byte[] key = keys.of(batch, row).getBytes(UTF_8);
      column.addEntry(0, stored.shape().maxDefinition());
      column.addValue(key, 0, key.length);
    }
    return new IndexedColumn(column);
  }
}
