package dev.windrow.client;

import java.util.List;
import org.apache.avro.Schema;

/**
 * What a new table is made of. Start with {@link #of}. The settings {@code
 * hoodie.write.table.version}, {@code hoodie.datasource.write.hive_style_partitioning} and others
 * decide the rest.
 */
public final class TableSpec {
  final Schema schema;
  final List<String> keyFields;
  final List<String> partitionFields;
  final List<String> orderingFields;

  private TableSpec(
      Schema schema,
      List<String> keyFields,
      List<String> partitionFields,
      List<String> orderingFields) {
    this.schema = schema;
    this.keyFields = keyFields;
    this.partitionFields = partitionFields;
    this.orderingFields = orderingFields;
  }

  /** An unpartitioned table of a record's columns, in which the last write of a key wins. */
  public static TableSpec of(Schema schema, String... keyFields) {
    return new TableSpec(schema, List.of(keyFields), List.of(), List.of());
  }

  public TableSpec partitionBy(String... fields) {
    return new TableSpec(schema, keyFields, List.of(fields), orderingFields);
  }

  /** Of two rows with one key, the table then keeps the one that is greater in these columns. */
  public TableSpec orderBy(String... fields) {
    return new TableSpec(schema, keyFields, partitionFields, List.of(fields));
  }
}
