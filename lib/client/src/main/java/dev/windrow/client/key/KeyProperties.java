package dev.windrow.client.key;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;

/** The properties that tell a new table's writers how to make its keys and partitions. */
public final class KeyProperties {
  /**
   * Spark SQL takes a timestamp's folder for its own spelling, and fails, unless it has a slash.
   */
  private static final Map<String, String> PATTERNS =
      Map.of("month", "yyyy/MM", "day", "yyyy/MM/dd", "hour", "yyyy/MM/dd/HH");

  private static final String ISO_PATTERNS =
      "yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSSZZ,yyyy-MM-dd'T'HH:mm:ssZZ,yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSS,yyyy-MM-dd'T'HH:mm:ss,yyyy-MM-dd"
          + " HH:mm:ss.SSSSSSSSS,yyyy-MM-dd HH:mm:ss,yyyy-MM-dd";

  private final Settings settings;
  private final Function<String, WindrowException> refusal;
  private final Map<String, String> properties = new TreeMap<>();

  private KeyProperties(Settings settings, Function<String, WindrowException> refusal) {
    this.settings = settings;
    this.refusal = refusal;
  }

  /** The column of a partition that is given as {@code COLUMN} or as {@code COLUMN:day}. */
  public static String columnOf(String partition) {
    return partition.split(":", -1)[0];
  }

  /** Refuses columns that cannot make keys or partitions. */
  public static Map<String, String> of(
      FileSchema schema,
      List<String> keys,
      List<String> partitions,
      TableVersion version,
      Settings settings,
      Function<String, WindrowException> refusal) {
    KeyProperties table = new KeyProperties(settings, refusal);
    List<String> columns = partitions.stream().map(KeyProperties::columnOf).toList();
    keys.forEach(field -> FieldText.of(schema, field, "key", refusal));
    columns.forEach(field -> FieldText.of(schema, field, "partition", refusal));
    List<String> times = partitions.stream().filter(partition -> partition.contains(":")).toList();
    if (times.size() > 1) {
      throw refusal.apply("Hudi derives a partition from one time column at most");
    }
    KeyGenerator generator = KeyGenerator.defaultFor(keys, columns);
    for (String time : times) {
      table.describeTime(
          FieldText.of(schema, columnOf(time), "partition", refusal),
          time.substring(time.indexOf(':') + 1));
      generator = generator == KeyGenerator.SIMPLE ? KeyGenerator.TIMESTAMP : KeyGenerator.CUSTOM;
    }
    List<String> typed =
        partitions.stream()
            .map(
                partition ->
                    columnOf(partition) + (times.contains(partition) ? ":TIMESTAMP" : ":SIMPLE"))
            .toList();
    boolean isCustom = generator == KeyGenerator.CUSTOM;
    table.putList("hoodie.table.recordkey.fields", keys);
    table.putList(
        "hoodie.table.partition.fields",
        isCustom && version.recordsPartitionFieldTypes() ? typed : columns);
    table.putList(
        TimeSettings.TYPED_FIELDS.key(),
        isCustom && !version.recordsPartitionFieldTypes() ? typed : List.of());
    if (version.recordsKeyGeneratorType()) {
      table.properties.put("hoodie.table.keygenerator.type", generator.name());
    } else {
      table.properties.put("hoodie.table.keygenerator.class", generator.className());
    }
    return table.properties;
  }

  /** The column's type gives the defaults, and the settings of Hudi's generator override them. */
  private void describeTime(FieldText field, String period) {
    String pattern = PATTERNS.get(period.toLowerCase(Locale.ROOT));
    if (pattern == null) {
      throw refusal.apply(
          "'%s:%s' needs month, day or hour after its colon".formatted(field.name(), period));
    }
    Schema type = field.field().avro();
    String kind =
        Optional.ofNullable(type.getLogicalType())
            .map(LogicalType::getName)
            .orElse(type.getType().getName());
    switch (kind) {
      case "timestamp-micros" -> putScalar(TimeUnit.MICROSECONDS);
      case "date" -> putScalar(TimeUnit.DAYS);
      case "timestamp-millis", "long" ->
          put(TimeSettings.TYPE, TimeSettings.Type.EPOCHMILLISECONDS.name());
      case "int" -> put(TimeSettings.TYPE, TimeSettings.Type.UNIX_TIMESTAMP.name());
      case "string" -> {
        put(TimeSettings.TYPE, TimeSettings.Type.DATE_STRING.name());
        put(TimeSettings.INPUT_PATTERNS, ISO_PATTERNS);
      }
      default ->
          throw refusal.apply(
              "the partition column %s has the type %s, and a time is a timestamp with a zone, a date, a whole number or a text"
                  .formatted(field.name(), kind));
    }
    put(TimeSettings.OUTPUT_PATTERN, pattern);
    put(TimeSettings.INPUT_ZONE, "UTC");
    put(TimeSettings.OUTPUT_ZONE, "UTC");
    TimeSettings.ALL.stream()
        .map(Setting::key)
        .filter(key -> key.startsWith(TimeSettings.PREFIX))
        .forEach(key -> settings.given(key).ifPresent(value -> properties.put(key, value)));
  }

  private void putScalar(TimeUnit unit) {
    put(TimeSettings.TYPE, TimeSettings.Type.SCALAR.name());
    put(TimeSettings.UNIT, unit.name());
  }

  private void put(Setting<?> setting, String value) {
    properties.put(setting.key(), value);
  }

  private void putList(String key, List<String> fields) {
    if (!fields.isEmpty()) {
      properties.put(key, String.join(",", fields));
    }
  }
}
