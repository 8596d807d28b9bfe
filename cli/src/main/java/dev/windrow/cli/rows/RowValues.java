package dev.windrow.cli.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Formats Avro's generic values as JSON or text, in forms that {@code write} reads back. */
final class RowValues {
  static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private RowValues() {}

  static void write(Schema declared, @Nullable Object value, JsonGenerator json)
      throws IOException {
    if (value == null) {
      json.writeNull();
      return;
    }
    Schema type = branch(declared, value);
    if (value instanceof GenericRecord record) {
      json.writeStartObject();
      for (Schema.Field field : type.getFields()) {
        json.writeFieldName(field.name());
        write(field.schema(), record.get(field.pos()), json);
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        write(type.getElementType(), element, json);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> entries) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        write(type.getValueType(), entry.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (isNumber(type)
        && !(value instanceof Number number && !Double.isFinite(number.doubleValue()))) {
      json.writeNumber(text(type, value));
    } else {
      json.writeString(text(type, value));
    }
  }

  /** Formats a primitive value without quotes, and a nested one as JSON. */
  static String text(Schema declared, Object value) {
    Schema type = branch(declared, value);
    return switch (type.getType()) {
      case RECORD, ARRAY, MAP -> json(type, value);
      case BYTES, FIXED -> {
        byte[] bytes =
            value instanceof GenericFixed fixed ? fixed.bytes() : bytesOf((ByteBuffer) value);
        yield type.getLogicalType() instanceof LogicalTypes.Decimal decimal
            ? new BigDecimal(new BigInteger(bytes), decimal.getScale()).toPlainString()
            : Base64.getEncoder().encodeToString(bytes);
      }
      case INT, LONG ->
          TimeText.of(type)
              .map(time -> time.format(((Number) value).longValue()))
              .orElseGet(value::toString);
      default -> value.toString();
    };
  }

  static boolean isNumber(Schema type) {
    return switch (type.getType()) {
      case INT, LONG, FLOAT, DOUBLE -> type.getLogicalType() == null;
      case UNION ->
          type.getTypes().stream().allMatch(branch -> branch.isNullable() || isNumber(branch));
      default -> type.getLogicalType() instanceof LogicalTypes.Decimal;
    };
  }

  private static Schema branch(Schema type, Object value) {
    if (!type.isUnion()) {
      return type;
    }
    List<Schema> branches = type.getTypes();
    return branches.get(
        branches.size() == 2 && branches.get(0).isNullable()
            ? 1
            : GenericData.get().resolveUnion(type, value));
  }

  private static byte[] bytesOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }

  private static String json(Schema type, Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(type, value, json);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }
}
