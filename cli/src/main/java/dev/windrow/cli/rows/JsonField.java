package dev.windrow.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.SchemaNode;
import java.io.IOException;
import java.util.Optional;
import org.apache.avro.Schema;

/**
 * Writes one top-level field of each row as JSON. The common types go straight from their column,
 * and all others as {@link RowValues} writes Avro's objects.
 */
record JsonField(SerializedString name, NextValue value) {
  interface NextValue {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private interface ValueWriter {
    void write(long value, byte[] heap, JsonGenerator json) throws IOException;
  }

  /** A field that can hold only null has no column. */
  static JsonField of(Schema.Field field, FileSchema schema, RecordAssembler rows) {
    return new JsonField(
        new SerializedString(field.name()),
        schema
            .root()
            .child(field.name())
            .map(node -> valueOf(field, node, rows))
            .orElse(JsonGenerator::writeNull));
  }

  void writeNext(JsonGenerator json) throws IOException {
    json.writeFieldName(name);
    value.writeTo(json);
  }

  private static NextValue valueOf(Schema.Field field, SchemaNode node, RecordAssembler rows) {
    ValueWriter writer = directWriterOf(node.avro()).orElse(null);
    if (writer == null) {
      return json -> RowValues.write(field.schema(), rows.read(node), json);
    }
    BatchCursor cursor = rows.cursorOf(node);
    return json -> {
      if (cursor.hasValue()) {
        writer.write(cursor.value(), cursor.heap(), json);
      } else {
        json.writeNull();
      }
      cursor.advance();
    };
  }

  private static Optional<ValueWriter> directWriterOf(Schema type) {
    return switch (type.getType()) {
      case INT, LONG ->
          Optional.of(
              TimeText.of(type)
                  .<ValueWriter>map(
                      time -> (value, heap, json) -> json.writeString(time.format(value)))
                  .orElse((value, heap, json) -> json.writeNumber(value)));
      case DOUBLE ->
          Optional.of((value, heap, json) -> json.writeNumber(Double.longBitsToDouble(value)));
      case STRING -> Optional.of(JsonField::writeString);
      default -> Optional.empty();
    };
  }

  /** Bytes beyond ASCII are decoded first, which replaces those that are not UTF-8. */
  private static void writeString(long span, byte[] heap, JsonGenerator json) throws IOException {
    int bits = 0;
    for (int at = HeapSpan.offset(span), end = HeapSpan.end(span); at < end; at++) {
      bits |= heap[at];
    }
    if (bits >= 0) {
      json.writeUTF8String(heap, HeapSpan.offset(span), HeapSpan.length(span));
    } else {
      json.writeString(new String(heap, HeapSpan.offset(span), HeapSpan.length(span), UTF_8));
    }
  }
}
