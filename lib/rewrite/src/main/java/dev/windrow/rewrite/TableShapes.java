package dev.windrow.rewrite;

import dev.windrow.table.PartitionValues;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;

/** The shape that a table asks of its base files. */
public final class TableShapes {
  private TableShapes() {}

  public static FileShape of(Table table, TableSchema schema, String partition) {
    return new FileShape(
        schema.avro(),
        table.properties().populatesMetaFields(),
        PartitionValues.dropped(table, partition));
  }
}
