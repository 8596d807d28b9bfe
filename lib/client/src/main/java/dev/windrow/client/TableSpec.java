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
  final boolean keepsUnavailableValues;

  private TableSpec(
      Schema schema,
      List<String> keyFields,
      List<String> partitionFields,
      List<String> orderingFields,
      boolean keepsUnavailableValues) {
    this.keepsUnavailableValues = keepsUnavailableValues;
    this.schema = schema;
    this.keyFields = keyFields;
    this.partitionFields = partitionFields;
    this.orderingFields = orderingFields;
  }

  /**
   * An unpartitioned table of a record's columns, in which the last write of a key wins. With no
   * key fields it is a table for inserts, whose keys are generated.
   */
  public static TableSpec of(Schema schema, String... keyFields) {
    return new TableSpec(schema, List.of(keyFields), List.of(), List.of(), false);
  }

  /**
   * Each field is a column. One may be a time column with {@code :year}, {@code :month}, {@code
   * :day} or {@code :hour}. For {@code ts:day} the table gets a column {@code ts_day}, which writes
   * fill.
   */
  public TableSpec partitionBy(String... fields) {
    return new TableSpec(
        schema, keyFields, List.of(fields), orderingFields, keepsUnavailableValues);
  }

  /** Of two rows with one key, the table then keeps the one that is greater in these columns. */
  public TableSpec orderBy(String... fields) {
    return new TableSpec(
        schema, keyFields, partitionFields, List.of(fields), keepsUnavailableValues);
  }

  /**
   * An update then keeps the stored value wherever it has Debezium's placeholder, which Postgres
   * sends for a large value that did not change. The table must be ordered by {@code _event_lsn}.
   */
  public TableSpec keepUnavailableValues() {
    return new TableSpec(schema, keyFields, partitionFields, orderingFields, true);
  }
}
