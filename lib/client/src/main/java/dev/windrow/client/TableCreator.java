package dev.windrow.client;

import dev.windrow.client.key.FieldText;
import dev.windrow.client.key.KeyGenerator;
import dev.windrow.client.key.TimePeriods;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/** Creates an empty table by writing its {@code hoodie.properties}. */
public final class TableCreator {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

  private final TableSpec spec;
  private final TimePeriods layout;
  private final Storage storage;
  private final String name;
  private final Settings settings;
  private final TableVersion version;
  private final Map<String, Object> properties = new TreeMap<>();

  private TableCreator(TableSpec spec, Storage storage, Settings given) {
    this.spec = spec;
    this.storage = storage;
    this.name =
        given
            .get(ClientSettings.TABLE_NAME)
            .orElseGet(() -> nameAfter(RelativePaths.name(storage.location())));
    this.settings = given.forTable(name);
    this.version = settings.get(ClientSettings.TABLE_VERSION);
    this.layout =
        TimePeriods.of(
            spec.schema, spec.partitionFields, settings, reason -> refusal(storage, reason));
  }

  /** Creates the table. Refuses an existing table, and a spec that could not be written to. */
  public static Table create(Tables tables, String location, TableSpec spec) {
    Storage storage = tables.storageAt().apply(location);
    TableCreator table = new TableCreator(spec, storage, tables.settings());
    table.check();

    storage.requireAtomicCreate();
    table.layout.derivation().ifPresent(note -> note.store(storage));
    if (!storage.createIfAbsent(TableProperties.PATH, table.describe())) {
      throw table.refusal("it is a Hudi table already");
    }
    return tables.open(location);
  }

  /** Derives a table name that SQL accepts without quotes. */
  private static String nameAfter(String folder) {
    String plain = folder.replaceAll("\\W", "_");
    return PLAIN_NAME.matcher(plain).matches() ? plain : "_" + plain;
  }

  private void check() {
    if (storage.statFile("").filter(root -> !root.isFolder()).isPresent()) {
      throw refusal("it is a file");
    }
    if (storage.list(".hoodie").stream().anyMatch(entry -> !entry.name().startsWith("."))) {
      throw refusal("it is a Hudi table already");
    }
    FileSchema columns = FileSchema.of(layout.schema());
    for (Schema.Field field : layout.schema().getFields()) {
      if (MetaColumns.NAMES.contains(field.name()) || field.name().equals(MetaColumns.OPERATION)) {
        throw refusal("Hudi keeps the column name %s for itself".formatted(field.name()));
      }
    }
    if (spec.keyFields.isEmpty() && !spec.orderingFields.isEmpty()) {
      throw refusal("an ordering column ranks the rows of one key, so it needs a key");
    }
    if (spec.keepsUnavailableValues && !spec.orderingFields.equals(List.of("_event_lsn"))) {
      throw refusal("to keep Debezium's unavailable values it must be ordered by _event_lsn");
    }
    if (spec.orderingFields.size() > 1 && !version.recordsOrderingFields()) {
      throw refusal("table version %d has one ordering column at most".formatted(version.number()));
    }
    for (List<String> fields : List.of(spec.keyFields, layout.partitions(), spec.orderingFields)) {
      if (Set.copyOf(fields).size() < fields.size()) {
        throw refusal("%s names a column twice".formatted(String.join(",", fields)));
      }
    }
    spec.keyFields.forEach(field -> FieldText.of(columns, field, "key", this::refusal));
    layout.partitions().forEach(field -> FieldText.of(columns, field, "partition", this::refusal));
    spec.orderingFields.forEach(field -> FieldText.find(columns, field, "ordering", this::refusal));
  }

  private byte[] describe() {
    properties.put("table.name", name);
    properties.put("table.checksum", TableProperties.checksum("", name));
    properties.put("table.type", settings.get(ClientSettings.TABLE_TYPE));
    properties.put("table.version", version.number());
    properties.put(
        "table.create.schema",
        settings.get(ClientSettings.TABLE_TYPE) == ClientSettings.TableType.MERGE_ON_READ
                || (version.hasReadersThatNeedSparkNames()
                    && layout.schema().getNamespace() == null)
            ? SparkSchemaNames.afterTable(layout.schema(), name)
            : SparkSchemaNames.whereNeeded(layout.schema(), version));
    properties.put("archivelog.folder", "archived");
    properties.put("timeline.layout.version", version.timelineLayout());
    if (version.hasTimelineFolder()) {
      properties.put("timeline.path", "timeline");
      properties.put("timeline.history.path", "history");
      properties.put("table.initial.version", version.number());
    }
    describeKeys();
    describeMerging();
    if (spec.keepsUnavailableValues) {
      describeUnavailableValues();
    }
    Properties file = new Properties();

    properties.forEach((key, value) -> file.setProperty("hoodie." + key, value.toString()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      file.store(bytes, null);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private void describeKeys() {
    putList("table.recordkey.fields", spec.keyFields);
    putList("table.partition.fields", layout.partitions());
    properties.put(
        "datasource.write.hive_style_partitioning", settings.get(ClientSettings.HIVE_STYLE));
    properties.put(
        "datasource.write.partitionpath.urlencode", settings.get(ClientSettings.URL_ENCODE));
    properties.put("datasource.write.drop.partition.columns", false);
    KeyGenerator generator = KeyGenerator.defaultFor(spec.keyFields, layout.partitions());
    if (version.recordsKeyGeneratorType()) {
      properties.put("table.keygenerator.type", generator.name());
    } else {
      properties.put("table.keygenerator.class", generator.className());
    }
  }

  private void describeMerging() {
    boolean byEventTime = !spec.orderingFields.isEmpty();
    putList(
        version.recordsOrderingFields() ? "table.ordering.fields" : "table.precombine.field",
        spec.orderingFields);
    if (version.recordsPayloadClass()) {
      properties.put(
          "compaction.payload.class",
          "org.apache.hudi.common.model."
              + (byEventTime ? "DefaultHoodieRecordPayload" : "OverwriteWithLatestAvroPayload"));
    }
    if (version.recordsMergeMode()) {
      properties.put(
          "record.merge.mode", byEventTime ? "EVENT_TIME_ORDERING" : "COMMIT_TIME_ORDERING");
      properties.put(
          "record.merge.strategy.id",
          byEventTime
              ? "eeb8d96f-b1e4-49fd-bbf8-28ac514178e5"
              : "ce9acb64-bde0-424c-9b91-f6ebba25356d");
    }
  }

  /** Hudi's payload for Postgres, or from version 9 on the properties that stand in for it. */
  private void describeUnavailableValues() {
    if (!version.recordsPayloadClass()) {
      properties.put("table.partial.update.mode", "FILL_UNAVAILABLE");
      properties.put(
          "record.merge.property.hoodie.write.partial.update.unavailable.value",
          "__debezium_unavailable_value");
      return;
    }
    properties.put(
        "compaction.payload.class",
        "org.apache.hudi.common.model.debezium.PostgresDebeziumAvroPayload");
    if (version.recordsMergeMode()) {
      properties.put("record.merge.mode", "CUSTOM");
      properties.put("record.merge.strategy.id", "00000000-0000-0000-0000-000000000000");
    }
  }

  private void putList(String key, List<String> fields) {
    if (!fields.isEmpty()) {
      properties.put(key, String.join(",", fields));
    }
  }

  private WindrowException refusal(String reason) {
    return refusal(storage, reason);
  }

  private static WindrowException refusal(Storage storage, String reason) {
    return new WindrowException("Cannot create %s: %s.".formatted(storage.location(), reason));
  }
}
