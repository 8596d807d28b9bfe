package dev.windrow.ingest.format;

import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.TemporalValues;
import dev.windrow.client.input.TextRecord;
import dev.windrow.client.input.TextValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Gives the values of Kafka Connect's and Debezium's logical types their meaning. */
final class ConnectValues {
  private static final int MAX_DECIMAL_BYTES = 160;

  private ConnectValues() {}

  static TextRecord struct(
      Datum struct, ConnectType type, Function<String, Optional<Schema.Field>> columns) {
    TextRecord given = fieldsOf(Objects.requireNonNull(struct.value()));
    List<@Nullable Object> values = new ArrayList<>(given.values());
    for (int i = 0; i < values.size(); i++) {
      String name = given.names().get(i);
      try {
        Schema column = columns.apply(name).map(Schema.Field::schema).orElse(null);
        values.set(i, meaning(values.get(i), type.fields().get(name), column));
      } catch (BadRowException | DateTimeException | ArithmeticException bad) {
        throw new BadRowException("field %s: %s".formatted(name, bad.getMessage()));
      }
    }
    return new TextRecord(given.names(), values, 1);
  }

  static TextRecord fieldsOf(Object struct) {
    if (struct instanceof GenericRecord record) {
      TextRecord fields = new TextRecord(new ArrayList<>(), new ArrayList<>(), 1);
      for (Schema.Field field : record.getSchema().getFields()) {
        fields.names().add(field.name());
        fields.values().add(record.get(field.pos()));
      }
      return fields;
    }
    if (struct instanceof TextRecord fields) {
      return fields;
    }
    throw new BadRowException("'%s' is no struct".formatted(Datum.textOf(struct)));
  }

  private static @Nullable Object meaning(
      @Nullable Object value, @Nullable ConnectType type, @Nullable Schema declared) {
    if (value == null || type == null) {
      return value;
    }
    Schema column = declared == null ? type.column() : AvroTypes.withoutNull(declared);
    Optional<String> count = type.count();
    if (count.isPresent()) {
      return time(count.get(), Datum.numberOf(value), column);
    }
    return switch (type.name()) {
      case ConnectType.DECIMAL -> decimal(value, type.scale());
      case ConnectType.VARIABLE_DECIMAL -> variableDecimal(new Datum(value, null));
      case ConnectType.ISO_DATE -> Datum.textOf(value).replaceFirst("Z$", "");
      default -> nested(value, type, column);
    };
  }

  private static Object nested(Object value, ConnectType type, Schema column) {
    if (type.isStruct()) {
      boolean isRecord = column.getType() == Schema.Type.RECORD;
      return struct(
          new Datum(value, type),
          type,
          name -> Optional.ofNullable(isRecord ? column.getField(name) : null));
    }
    if (type.column().getType() == Schema.Type.MAP) {
      return map(value, type, column.getType() == Schema.Type.MAP ? column.getValueType() : null);
    }
    if (value instanceof List<?> elements) {
      Schema each = column.getType() == Schema.Type.ARRAY ? column.getElementType() : null;
      List<@Nullable Object> meant = new ArrayList<>();
      elements.forEach(element -> meant.add(meaning(element, type.element(), each)));
      return meant;
    }
    return value;
  }

  /** In JSON, a map whose keys are not strings is a list of pairs. */
  private static TextRecord map(Object value, ConnectType type, @Nullable Schema each) {
    TextRecord entries = new TextRecord(new ArrayList<>(), new ArrayList<>(), 1);
    BiConsumer<Object, @Nullable Object> put =
        (key, member) -> {
          entries.names().add(Datum.textOf(key));
          entries.values().add(meaning(member, type.element(), each));
        };
    if (value instanceof Map<?, ?> map) {
      map.forEach(put);
    } else if (value instanceof List<?> pairs) {
      for (Object entry : pairs) {
        if (!(entry instanceof List<?> pair) || pair.size() != 2 || pair.get(0) == null) {
          throw new BadRowException("an entry of a map is no key with a value");
        }
        put.accept(pair.get(0), pair.get(1));
      }
    } else {
      TextRecord given = fieldsOf(value);
      for (int i = 0; i < given.names().size(); i++) {
        put.accept(given.names().get(i), given.values().get(i));
      }
    }
    return entries;
  }

  /** A plain number column takes the count as it is, as in tables that Hudi's sources made. */
  private static Object time(String unit, long count, Schema column) {
    boolean isText = column.getType() == Schema.Type.STRING;
    if (!isText && column.getLogicalType() == null) {
      return count;
    }
    return isText && unit.startsWith("time-")
        ? clock(count, unit.endsWith("millis") ? 3 : unit.endsWith("micros") ? 6 : 9)
        : TemporalValues.meaning(unit, count);
  }

  /** MySQL's times may be negative or longer than a day, and Postgres has 24:00:00. */
  private static String clock(long count, int digits) {
    BigDecimal seconds = BigDecimal.valueOf(count, digits).abs();
    long whole = seconds.longValue();
    String fraction = seconds.remainder(BigDecimal.ONE).stripTrailingZeros().toPlainString();
    return String.format(
        Locale.ROOT,
        "%s%02d:%02d:%02d%s",
        count < 0 ? "-" : "",
        whole / 3600,
        whole / 60 % 60,
        whole % 60,
        fraction.substring(1));
  }

  static BigDecimal variableDecimal(Datum struct) {
    Object unscaled = struct.field("value").value();
    if (unscaled == null) {
      throw new BadRowException("a decimal has no value");
    }
    return unscaled(unscaled, ConnectType.scaleOf(struct.field("scale")));
  }

  /** With {@code decimal.format=NUMERIC}, Connect writes a decimal as a number of JSON. */
  private static Object decimal(Object value, int scale) {
    return value instanceof TextValue cell && cell.kind() == TextValue.Kind.NUMBER
        ? cell
        : unscaled(value, scale);
  }

  static BigDecimal unscaled(Object value, int scale) {
    try {
      byte[] bytes = Base64.getDecoder().decode(Datum.textOf(value));
      if (bytes.length > MAX_DECIMAL_BYTES) {
        throw new BadRowException("a decimal has more than %d bytes".formatted(MAX_DECIMAL_BYTES));
      }
      return new BigDecimal(new BigInteger(bytes), scale);
    } catch (IllegalArgumentException malformed) {
      throw new BadRowException(
          "'%s' is not the Base64 of a decimal".formatted(Datum.textOf(value)));
    }
  }
}
