package dev.windrow.ingest.format;

import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.SourceRow;
import dev.windrow.client.input.TextRecord;
import dev.windrow.client.input.TextValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * A key, a value or a part of one, as it was read from JSON or Avro.
 *
 * @param type its type, if Kafka Connect wrote it with a schema
 */
record Datum(@Nullable Object value, @Nullable ConnectType type) {
  static final Datum NULL = new Datum(null, null);

  boolean isNull() {
    return value == null;
  }

  /** Returns a field, which is null if this is no record or has none of that name. */
  Datum field(String name) {
    Object member = null;
    if (value instanceof TextRecord fields) {
      member = fields.get(name);
    } else if (value instanceof GenericRecord record && record.hasField(name)) {
      member = record.get(name);
    }
    return new Datum(member, type == null ? null : type.fields().get(name));
  }

  /** Returns this struct with a null in each field that has its schema's default. */
  Datum withoutDefaults() {
    if (type == null || value == null) {
      return this;
    }
    List<String> names = ConnectValues.fieldsOf(value).names();
    List<@Nullable Object> values = new ArrayList<>();
    for (String name : names) {
      Datum field = field(name);
      values.add(
          field.type != null && field.type.defaultValue().equals(field.text())
              ? null
              : field.value);
    }
    return new Datum(new TextRecord(names, values, 1), type);
  }

  Optional<String> text() {
    return Optional.ofNullable(value).map(Datum::textOf);
  }

  Optional<Long> number() {
    return Optional.ofNullable(value).map(Datum::numberOf);
  }

  /**
   * Returns this as a row, in which the values of Connect's logical types have their meaning.
   *
   * @param columns finds the table's column for a field
   */
  SourceRow asRow(Function<String, Optional<Schema.Field>> columns) {
    if (type != null && type.isStruct()) {
      return new SourceRow(ConnectValues.struct(this, type, columns), type.column());
    }
    if (value instanceof GenericRecord record) {
      return new SourceRow(record, record.getSchema());
    }
    if (value instanceof TextRecord) {
      return new SourceRow(value, null);
    }
    throw new BadRowException("it is no row, which is a JSON object or an Avro record");
  }

  @SuppressWarnings("ByteBufferBackingArray") // AvroEncoding wraps whole arrays.
  static String textOf(Object value) {
    if (value instanceof ByteBuffer bytes) {
      return Base64.getEncoder().encodeToString(bytes.array());
    }
    if (value instanceof GenericFixed fixed) {
      return Base64.getEncoder().encodeToString(fixed.bytes());
    }
    return value instanceof TextValue cell ? cell.text() : value.toString();
  }

  static long numberOf(Object value) {
    try {
      return value instanceof Long number ? number : Long.parseLong(textOf(value));
    } catch (NumberFormatException other) {
      throw new BadRowException("'%s' is not a whole number".formatted(textOf(value)));
    }
  }
}
