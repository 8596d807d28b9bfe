package dev.windrow.client.key;

import static java.util.stream.Collectors.joining;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/**
 * A new table's columns and partitions, once a partition such as {@code ts:day} has become the
 * {@link DerivedColumn} {@code ts_day}.
 */
public record TimePeriods(Schema schema, List<String> partitions, Optional<Derivation> derivation) {
  private static final Map<String, String> PATTERNS =
      Map.of("year", "yyyy", "month", "yyyy-MM", "day", "yyyy-MM-dd", "hour", "yyyy-MM-dd-HH");

  private static final String ISO_PATTERNS =
      Stream.concat(
              Stream.of("'T'", " ")
                  .flatMap(
                      gap -> Stream.of("HH:mm:ss.SSSSSSSSS", "HH:mm:ss", "HH:mm").map(gap::concat))
                  .flatMap(time -> Stream.of(time + "ZZ", time)),
              Stream.of(""))
          .map("yyyy-MM-dd"::concat)
          .collect(joining(","));

  /**
   * The source's type gives the defaults, and the settings of Hudi's timestamp key generator
   * override them.
   */
  public static TimePeriods of(
      Schema schema,
      List<String> partitions,
      Settings settings,
      Function<String, WindrowException> refusal) {
    List<String> periods =
        partitions.stream().filter(partition -> partition.contains(":")).toList();
    if (periods.isEmpty()) {
      return new TimePeriods(schema, partitions, Optional.empty());
    }
    if (periods.size() > 1) {
      throw refusal.apply("only one partition can be derived from a time");
    }
    String[] parts = periods.get(0).split(":", 2);
    String period = parts[1].toLowerCase(Locale.ROOT);
    String pattern = PATTERNS.get(period);
    if (pattern == null) {
      throw refusal.apply(
          "'%s' needs year, month, day or hour after its colon".formatted(periods.get(0)));
    }
    FieldText source = FieldText.of(FileSchema.of(schema), parts[0], "time", refusal);
    String name = parts[0].replace('.', '_') + "_" + period;
    Map<Setting<?>, String> defaults = new HashMap<>(meaningOf(source, refusal));
    defaults.putAll(
        Map.of(
            TimeSettings.OUTPUT_PATTERN,
            pattern,
            TimeSettings.INPUT_ZONE,
            "UTC",
            TimeSettings.OUTPUT_ZONE,
            "UTC"));
    Map<String, String> recorded = new TreeMap<>();
    for (Setting<?> setting : TimeSettings.ALL) {
      if (!setting.equals(TimeSettings.TYPED_FIELDS)) {
        settings
            .given(setting.key())
            .or(() -> Optional.ofNullable(defaults.get(setting)))
            .ifPresent(value -> recorded.put(setting.key(), value));
      }
    }
    // The note never changes, so settings that would fail a write fail here.
    new TimePartition(TimeSettings.ofDerivedColumn(recorded, refusal), source);
    return new TimePeriods(
        withColumn(schema, name, refusal),
        partitions.stream()
            .map(partition -> periods.contains(partition) ? name : partition)
            .toList(),
        Optional.of(new Derivation(name, parts[0], recorded)));
  }

  private static Map<Setting<?>, String> meaningOf(
      FieldText source, Function<String, WindrowException> refusal) {
    Schema type = source.field().avro();
    String kind =
        Optional.ofNullable(type.getLogicalType())
            .map(LogicalType::getName)
            .orElse(type.getType().getName());
    return switch (kind) {
      case "timestamp-micros", "local-timestamp-micros" ->
          Map.of(TimeSettings.TYPE, "EPOCHMICROSECONDS");
      case "timestamp-millis", "local-timestamp-millis", "long" ->
          Map.of(TimeSettings.TYPE, "EPOCHMILLISECONDS");
      case "int" -> Map.of(TimeSettings.TYPE, "UNIX_TIMESTAMP");
      case "date" -> Map.of(TimeSettings.TYPE, "SCALAR", TimeSettings.UNIT, "DAYS");
      case "string" ->
          Map.of(TimeSettings.TYPE, "DATE_STRING", TimeSettings.INPUT_PATTERNS, ISO_PATTERNS);
      default ->
          throw refusal.apply(
              "the time column %s has the type %s, and must be a timestamp, a date, a whole number or a text"
                  .formatted(source.name(), kind));
    };
  }

  private static Schema withColumn(
      Schema schema, String name, Function<String, WindrowException> refusal) {
    if (schema.getFields().stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
      throw refusal.apply("it has a column %s already, so partition by that".formatted(name));
    }
    List<Schema.Field> fields = new ArrayList<>();
    schema.getFields().forEach(field -> fields.add(new Schema.Field(field, field.schema())));
    fields.add(
        new Schema.Field(
            name,
            SchemaBuilder.unionOf().nullType().and().stringType().endUnion(),
            null,
            Schema.Field.NULL_DEFAULT_VALUE));
    return Schema.createRecord(
        schema.getName(), schema.getDoc(), schema.getNamespace(), false, fields);
  }
}
