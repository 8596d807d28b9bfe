package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.FieldNameMatcher;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A type of Kafka Connect, from its JSON form or from the Avro schema that a converter made of it.
 *
 * @param name the logical type, such as {@code io.debezium.time.Date}, or an empty string
 * @param scale a decimal's scale
 * @param fields a struct's fields
 * @param element the type of an array's elements or a map's values
 * @param column the type of a new column for it
 * @param defaultValue its default, as {@link Datum#text} gives it
 */
record ConnectType(
    String name,
    int scale,
    Map<String, ConnectType> fields,
    @Nullable ConnectType element,
    Schema column,
    Optional<String> defaultValue) {
  static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
  static final String VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";
  static final String ISO_DATE = "io.debezium.time.IsoDate";

  /** The types that count from 1970 or from midnight, with Avro's name for the same count. */
  private static final Map<String, String> COUNTS =
      Map.of(
          "org.apache.kafka.connect.data.Date", "date",
          "org.apache.kafka.connect.data.Time", "time-millis",
          "org.apache.kafka.connect.data.Timestamp", "timestamp-millis",
          "io.debezium.time.Date", "date",
          "io.debezium.time.Time", "time-millis",
          "io.debezium.time.MicroTime", "time-micros",
          "io.debezium.time.NanoTime", "time-nanos",
          "io.debezium.time.Timestamp", "local-timestamp-millis",
          "io.debezium.time.MicroTimestamp", "local-timestamp-micros",
          "io.debezium.time.NanoTimestamp", "local-timestamp-nanos");

  private static final Set<String> AVRO_COUNTS =
      Stream.concat(COUNTS.values().stream(), Stream.of("timestamp-micros", "timestamp-nanos"))
          .collect(toSet());
  private static final String PRECISION = "connect.decimal.precision";
  private static final int MAX_SCALE = 1000;

  boolean isStruct() {
    return column.getType() == Schema.Type.RECORD;
  }

  static ConnectType ofJson(Datum schema) {
    String kind = schema.field("type").text().orElse("");
    Map<String, ConnectType> fields = new LinkedHashMap<>();
    if (schema.field("fields").value() instanceof List<?> declared) {
      for (Object each : declared) {
        Datum field = new Datum(each, null);
        fields.put(
            field.field("field").text().orElse(""),
            ofJson(field).withDefault(field.field("default").text()));
      }
    }
    ConnectType element =
        switch (kind) {
          case "array" -> ofJson(schema.field("items"));
          case "map" -> ofJson(schema.field("values"));
          default -> null;
        };
    Schema plain =
        element != null
            ? collection(kind.equals("map"), element)
            : switch (kind) {
              case "struct" -> struct(fields);
              case "int8", "int16", "int32" -> Schema.create(Schema.Type.INT);
              case "int64" -> Schema.create(Schema.Type.LONG);
              case "float", "float32" -> Schema.create(Schema.Type.FLOAT);
              case "double", "float64" -> Schema.create(Schema.Type.DOUBLE);
              case "boolean" -> Schema.create(Schema.Type.BOOLEAN);
              case "string" -> Schema.create(Schema.Type.STRING);
              case "bytes" -> Schema.create(Schema.Type.BYTES);
              default ->
                  throw new BadRowException("its schema has the unknown type '%s'".formatted(kind));
            };
    Datum parameters = schema.field("parameters");
    return of(
        schema.field("name").text().orElse(""),
        key -> parameters.field(key).value(),
        fields,
        element,
        plain);
  }

  /** The schema has no more than {@link AvroTypes#MAX_DEPTH} levels. */
  static ConnectType ofAvro(Schema declared) {
    Schema type = AvroTypes.withoutNull(declared);
    Map<String, ConnectType> fields = new LinkedHashMap<>();
    ConnectType element =
        switch (type.getType()) {
          case ARRAY -> ofAvro(type.getElementType());
          case MAP -> ofAvro(type.getValueType());
          default -> null;
        };
    Schema plain = element == null ? type : collection(type.getType() == Schema.Type.MAP, element);
    if (type.getType() == Schema.Type.RECORD) {
      type.getFields().forEach(field -> fields.put(field.name(), ofAvro(field.schema())));
      plain = struct(fields);
    }
    // A schema that was edited by hand may have Avro's logical types without Connect's names.
    if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal
        && type.getProp("connect.name") == null) {
      return of(
          DECIMAL,
          Map.of("scale", decimal.getScale(), PRECISION, decimal.getPrecision())::get,
          fields,
          null,
          plain);
    }
    Map<?, ?> parameters =
        type.getObjectProp("connect.parameters") instanceof Map<?, ?> given ? given : Map.of();
    String name = Objects.toString(type.getProp("connect.name"), AvroTypes.label(type));
    return of(name, parameters::get, fields, element, plain).withDefault(defaultOf(type));
  }

  /** Returns Avro's name for what this type counts, if it is a date or a time. */
  Optional<String> count() {
    return Optional.ofNullable(AVRO_COUNTS.contains(name) ? name : COUNTS.get(name));
  }

  private static ConnectType of(
      String name,
      Function<String, @Nullable Object> parameters,
      Map<String, ConnectType> fields,
      @Nullable ConnectType element,
      Schema plain) {
    if (!name.equals(DECIMAL)) {
      return new ConnectType(
          name, 0, fields, element, logicalColumn(name).orElse(plain), Optional.empty());
    }
    int scale = scaleOf(new Datum(parameters.apply("scale"), null));
    long precision =
        new Datum(parameters.apply(PRECISION), null)
            .number()
            .orElse((long) AvroTypes.MAX_PRECISION);
    boolean fits =
        scale >= 0 && precision >= Math.max(1, scale) && precision <= AvroTypes.MAX_PRECISION;
    Schema column =
        fits
            ? AvroTypes.decimal("connect", (int) precision, scale)
            : Schema.create(Schema.Type.STRING);
    return new ConnectType(name, scale, fields, element, column, Optional.empty());
  }

  private ConnectType withDefault(Optional<String> value) {
    return new ConnectType(name, scale, fields, element, column, value);
  }

  /** Avro's JSON spells each byte as one character. */
  private static Optional<String> defaultOf(Schema type) {
    Object value = type.getObjectProp("connect.default");
    return new Datum(
            type.getType() == Schema.Type.BYTES && value instanceof String text
                ? ByteBuffer.wrap(text.getBytes(ISO_8859_1))
                : value,
            null)
        .text();
  }

  static int scaleOf(Datum scale) {
    return scale
        .number()
        .filter(digits -> digits >= -MAX_SCALE && digits <= MAX_SCALE)
        .orElseThrow(
            () -> new BadRowException("a decimal has no scale, or one beyond " + MAX_SCALE))
        .intValue();
  }

  /** Nanoseconds stay a count, since Hudi's timestamps would lose their last digits. */
  private static Optional<Schema> logicalColumn(String name) {
    return Optional.ofNullable(
        switch (COUNTS.getOrDefault(name, name)) {
          case "date", ISO_DATE -> AvroTypes.date();
          case "time-millis", "time-micros", "time-nanos", VARIABLE_DECIMAL ->
              Schema.create(Schema.Type.STRING);
          case "timestamp-millis",
              "local-timestamp-millis",
              "local-timestamp-micros",
              "io.debezium.time.ZonedTimestamp",
              "io.debezium.time.IsoTimestamp" ->
              AvroTypes.timestamp();
          default -> null;
        });
  }

  private static Schema collection(boolean isMap, ConnectType element) {
    Schema each = AvroTypes.nullable(element.column);
    return isMap ? Schema.createMap(each) : Schema.createArray(each);
  }

  /** Every column may be null, since the source may drop it or lift its constraint. */
  private static Schema struct(Map<String, ConnectType> fields) {
    List<Schema.Field> columns = new ArrayList<>();
    try {
      fields.forEach(
          (name, type) ->
              columns.add(
                  AvroTypes.field(FieldNameMatcher.legal(name), AvroTypes.nullable(type.column))));
      return AvroTypes.record("struct", columns);
    } catch (AvroRuntimeException clash) {
      throw new BadRowException("its schema's fields cannot be columns: " + clash.getMessage());
    }
  }
}
