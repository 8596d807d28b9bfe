package dev.windrow.rewrite;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.Leaf;
import dev.windrow.rewrite.sort.LinearKeys;
import dev.windrow.rewrite.sort.SortKeys;
import java.util.List;
import org.apache.avro.Schema;

/**
 * The order of the rows in a rewrite's output.
 *
 * @param columns primitive columns, dotted nested fields or meta columns; none keeps the input
 *     order
 */
public record RowOrder(List<String> columns, Layout layout) {
  public static final RowOrder NONE = new RowOrder(List.of(), Layout.LINEAR);

  public RowOrder {
    columns = List.copyOf(columns);
  }

  public boolean isSorted() {
    return !columns.isEmpty();
  }

  /**
   * Throws a {@link dev.windrow.table.WindrowException} that names an unknown or unsortable column.
   */
  public void check(Schema tableSchema) {
    if (isSorted()) {
      keysIn(FileSchema.of(tableSchema));
    }
  }

  SortKeys keysIn(FileSchema schema) {
    List<Leaf> leaves = columns.stream().map(schema::sortColumn).toList();
    return switch (layout) {
      case LINEAR -> new LinearKeys(leaves);
    };
  }
}
