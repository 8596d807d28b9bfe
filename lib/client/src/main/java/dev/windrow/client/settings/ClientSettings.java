package dev.windrow.client.settings;

import dev.windrow.table.TableVersion;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.transaction.RollingMetadata;
import java.util.List;
import java.util.Optional;

/** The settings of new tables, writes and reads. */
public final class ClientSettings {
  public static final Setting<Optional<String>> TABLE_NAME =
      Setting.text("hoodie.table.name", "", "Name of a new table. By default, that of its folder.")
          .optional();
  public static final Setting<TableVersion> TABLE_VERSION =
      Setting.text(
              "hoodie.write.table.version",
              "9",
              "Version of a new table: 6 for Hudi 0.14 and 0.15, 8 for 1.0, 9 from 1.1 on.")
          .map(
              text ->
                  TableVersion.of(text)
                      .orElseThrow(() -> new IllegalArgumentException("6, 8 or 9")));

  /** How a table stores updates and deletes. */
  public enum TableType {
    COPY_ON_WRITE,
    MERGE_ON_READ
  }

  public static final Setting<TableType> TABLE_TYPE =
      Setting.choice(
          "hoodie.datasource.write.table.type",
          TableType.class,
          "COPY_ON_WRITE",
          "Whether a new table's updates rewrite base files (COPY_ON_WRITE) or go to log files"
              + " (MERGE_ON_READ).");

  public static final Setting<Boolean> HIVE_STYLE =
      Setting.flag(
          "hoodie.datasource.write.hive_style_partitioning",
          "false",
          "Whether a new table's partition folders are named COLUMN=VALUE.");
  public static final Setting<Boolean> URL_ENCODE =
      Setting.flag(
          "hoodie.datasource.write.partitionpath.urlencode",
          "false",
          "Whether a new table escapes slashes and the like in its partition folders.");
  public static final Setting<Boolean> SQL_TIMESTAMP_PARTITIONS =
      Setting.flag(
          "windrow.write.sql.timestamp.partitions",
          "true",
          "Whether the first write to a table that SQL or Windrow created names a timestamp's"
              + " partition as Spark SQL does, and not as Spark's data source does.");
  public static final Setting<Boolean> TIMESTAMPS_AS_TEXT =
      Setting.flag(
          "hoodie.datasource.write.keygenerator.consistent.logical.timestamp.enabled",
          "false",
          "Whether the first write to a table spells a timestamp in a key as text, and not as a"
              + " number.");
  public static final Setting<Long> MAX_FILE_BYTES =
      Setting.bytes(
          "hoodie.parquet.max.file.size", "120MiB", "Size at which a write starts another file.");
  public static final Setting<Long> SMALL_FILE_BYTES =
      Setting.bytes(
              "hoodie.parquet.small.file.limit",
              "100MiB",
              "Inserts and upserts add new rows to files below this size. 0 means never.")
          .orWhen("0|-\\d+", 0L);
  public static final Setting<String> INDEX_TYPE =
      Setting.text(
          "hoodie.index.type",
          "",
          "The index of the table's Hudi writers. Under a global one, a key is unique in the table"
              + " and not only in its partition.");
  public static final Setting<Integer> CONFLICT_RETRIES =
      Setting.integer(
          "hoodie.write.num.retries.on.conflict.failures",
          "0",
          "How often an insert, upsert or delete starts again after another commit got there"
              + " first.");
  public static final Setting<Boolean> FINISHES_COMPACTIONS =
      Setting.flag(
          "windrow.write.finish.compaction",
          "true",
          "Whether a write that brings a deleted key back first finishes a pending compaction of"
              + " its group, where Hudi's simple or bloom index would otherwise lose track of the"
              + " key.");
  public static final Setting<Boolean> ALLOWS_EMPTY_OVERWRITE =
      Setting.flag(
          "windrow.write.overwrite.allow.empty",
          "false",
          "Whether an overwrite of the table may have no rows, and so empty it.");

  public static final Setting<Boolean> READS_PAST_CLEANING =
      Setting.flag(
          "hoodie.datasource.read.incr.fallback.fulltablescan.enable",
          "false",
          "Whether a read of changes goes on when files of its range were cleaned, as long as the"
              + " last version of each is there.");

  public static final List<Setting<?>> ALL =
      List.of(
          TABLE_NAME,
          TABLE_VERSION,
          TABLE_TYPE,
          HIVE_STYLE,
          URL_ENCODE,
          SQL_TIMESTAMP_PARTITIONS,
          TIMESTAMPS_AS_TEXT,
          MAX_FILE_BYTES,
          SMALL_FILE_BYTES,
          INDEX_TYPE,
          CONFLICT_RETRIES,
          FINISHES_COMPACTIONS,
          ALLOWS_EMPTY_OVERWRITE,
          RollingMetadata.KEYS,
          RollingMetadata.LOOKBACK,
          READS_PAST_CLEANING);

  private ClientSettings() {}
}
