package dev.windrow.client.key;

import static java.util.stream.Collectors.toMap;

import dev.windrow.client.key.TimestampText.Style;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.settings.TableSettings;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** How a table's rows get their keys and partitions. */
public record KeyScheme(RecordKeys keys, PartitionPaths partitions) {

  /** Reads the scheme from properties and settings. Refuses an unsupported key generator. */
  public static KeyScheme declared(Table table, FileSchema schema) {
    TableProperties properties = table.properties();
    Function<String, WindrowException> refusal = reason -> refusal(table, reason);
    KeyGenerator generator = generator(table);
    if (properties.keyFields().isEmpty() && !properties.populatesMetaFields()) {
      throw refusal.apply("it has neither a key column nor meta columns for generated keys");
    }
    if (properties.isOn("hoodie.datasource.write.slash.separated.date.partitioning", false)) {
      throw refusal.apply("it has slash-separated date partitions");
    }
    List<FieldText> keys =
        properties.keyFields().stream()
            .map(field -> FieldText.of(schema, field, "key", refusal))
            .toList();
    // Before version 9 it depends on the release whether a complex key names its only field.
    boolean namesLoneField =
        generator == KeyGenerator.COMPLEX && table.version().namesLoneComplexKeyField();
    List<String> partitionFields =
        generator == KeyGenerator.NON_PARTITION ? List.of() : properties.partitionFields();
    List<FieldText> partitions =
        partitionFields.stream()
            .map(field -> FieldText.of(schema, field, "partition", refusal))
            .toList();
    ZoneId zone = table.settings().get(TableSettings.WRITER_ZONE);
    Style ofDataSource =
        table.settings().get(ClientSettings.TIMESTAMPS_AS_TEXT) ? Style.MILLISECONDS : Style.NUMBER;
    // Spark's data source records no schema when it creates a table.
    boolean followsSql =
        properties.get("hoodie.table.create.schema").isPresent()
            && table.settings().get(ClientSettings.SQL_TIMESTAMP_PARTITIONS);
    return new KeyScheme(
        new RecordKeys(
            keys,
            keys.size() > 1 || namesLoneField,
            new TimestampText(
                properties.populatesMetaFields() ? ofDataSource : Style.NUMBER, zone)),
        new PartitionPaths(
            partitions,
            partitions.stream()
                .filter(field -> isTime(table, generator, field.name()))
                .collect(
                    toMap(
                        FieldText::name,
                        field -> new TimePartition(TimeSettings.ofKeyGenerator(table), field))),
            Derivation.of(table).map(note -> DerivedColumn.of(note, schema, refusal)),
            properties.isOn("hoodie.datasource.write.hive_style_partitioning", false),
            properties.isOn("hoodie.datasource.write.partitionpath.urlencode", false),
            new TimestampText(followsSql ? Style.SQL : ofDataSource, zone)));
  }

  /** Returns this scheme for another schema that has the key and partition columns. */
  public KeyScheme over(Table table, FileSchema schema) {
    return declared(table, schema)
        .withKeys(keys.namesFields(), keys.timestamps().style())
        .withPartitions(partitions.timestamps().style());
  }

  KeyScheme withKeys(boolean namesFields, Style timestamps) {
    return new KeyScheme(
        new RecordKeys(
            keys.fields(), namesFields, new TimestampText(timestamps, keys.timestamps().zone())),
        partitions);
  }

  KeyScheme withPartitions(Style timestamps) {
    return new KeyScheme(
        keys,
        new PartitionPaths(
            partitions.fields(),
            partitions.times(),
            partitions.derived(),
            partitions.isHiveStyle(),
            partitions.isUrlEncoded(),
            new TimestampText(timestamps, partitions.timestamps().zone())));
  }

  boolean hasTimestamps() {
    return Stream.concat(keys.fields().stream(), partitions.fields().stream())
        .anyMatch(FieldText::isInstant);
  }

  /** Whether the properties leave the key format open, so that only stored rows can tell it. */
  boolean isAmbiguous(Table table) {
    return KeyGenerator.recordedIn(table.properties()).isEmpty()
        || (generator(table) == KeyGenerator.COMPLEX && keys.fields().size() == 1)
        || !partitions.times().isEmpty()
        || hasTimestamps();
  }

  /** Before Hudi 1.0 a table does not record the types that the custom generator's fields have. */
  private static boolean isTime(Table table, KeyGenerator generator, String field) {
    if (generator != KeyGenerator.CUSTOM) {
      return generator == KeyGenerator.TIMESTAMP;
    }
    return Stream.concat(
            SettingParsers.list(table.properties().get("hoodie.table.partition.fields").orElse(""))
                .stream(),
            table.settings().get(TimeSettings.TYPED_FIELDS).stream())
        .filter(typed -> typed.startsWith(field + ":"))
        .map(typed -> typed.substring(field.length() + 1).toUpperCase(Locale.ROOT))
        .filter(Set.of("SIMPLE", "TIMESTAMP")::contains)
        .findFirst()
        .orElseThrow(
            () ->
                refusal(
                    table,
                    "its custom key generator needs the type of the partition column %s. Set %s as its writers do, as %1$s:SIMPLE or %1$s:TIMESTAMP"
                        .formatted(field, TimeSettings.TYPED_FIELDS.key())))
        .equals("TIMESTAMP");
  }

  private static KeyGenerator generator(Table table) {
    TableProperties properties = table.properties();
    Optional<String> name = KeyGenerator.recordedIn(properties);
    if (name.isEmpty()) {
      return KeyGenerator.defaultFor(properties.keyFields(), properties.partitionFields());
    }
    String reason =
        "its key generator is %s, and Windrow follows only Hudi's simple, complex, non-partitioned, timestamp and custom ones"
            .formatted(name.get());
    return KeyGenerator.named(name.get()).orElseThrow(() -> refusal(table, reason));
  }

  public static WindrowException refusal(Table table, String reason) {
    return new WindrowException("Cannot write to %s: %s.".formatted(table.location(), reason));
  }
}
