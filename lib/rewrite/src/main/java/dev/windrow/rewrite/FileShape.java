package dev.windrow.rewrite;

import dev.windrow.table.PartitionValues;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

/**
 * What a table's base files hold.
 *
 * @param tableSchema the table's Avro schema, without the five meta columns
 * @param populatesMetaFields false for a table whose files have no keys, filter or key range
 * @param droppedPartitionValues for a table that drops its partition columns, their unescaped
 *     values in the partition's path, empty for null; these win over what a file stores
 */
public record FileShape(
    Schema tableSchema,
    boolean populatesMetaFields,
    Map<String, Optional<String>> droppedPartitionValues) {
  /** The shape that a table asks of the files in one of its partitions. */
  public static FileShape of(Table table, TableSchema schema, String partition) {
    return new FileShape(
        schema.avro(),
        table.properties().populatesMetaFields(),
        PartitionValues.dropped(table, partition));
  }

  public FileShape {
    droppedPartitionValues = Map.copyOf(droppedPartitionValues);
  }
}
