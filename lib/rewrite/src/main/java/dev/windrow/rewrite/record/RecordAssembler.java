package dev.windrow.rewrite.record;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.schema.SchemaNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a batch into Avro generic records, with strings as {@link String}. */
public final class RecordAssembler {
  private final Schema type;
  private final List<SchemaNode> fields;
  private final BatchCursor[] columns;

  /** Makes records of a type whose fields are some of the batch's top-level ones, in any order. */
  public RecordAssembler(RowBatch batch, Schema type) {
    this.type = type;
    this.fields =
        batch.schema().root().children().stream()
            .filter(field -> type.getField(field.name()) != null)
            .toList();
    this.columns = batch.cursors(batch.schema().leaves());
  }

  public GenericRecord next() {
    return record(type, fields);
  }

  /** The cursor of a field of one column, for a caller that reads it without making an object. */
  public BatchCursor cursorOf(SchemaNode field) {
    return columns[field.firstLeaf()];
  }

  /** Takes one field's next value. Fields advance independently of one another. */
  public @Nullable Object read(SchemaNode node) {
    BatchCursor first = columns[node.firstLeaf()];
    if (first.definition() < node.definition()) {
      skip(node);
      return null;
    }
    return switch (node.kind()) {
      case VALUE -> {
        Object value = AvroValues.read(node.avro(), first.value(), first.heap());
        first.advance();
        yield value;
      }
      case RECORD -> record(node.avro(), node.children());
      case UNION -> union(node);
      case LIST -> {
        List<@Nullable Object> elements = new ArrayList<>();
        forEachEntry(node, () -> elements.add(read(node.children().get(0))));
        yield elements;
      }
      case MAP -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        SchemaNode key = node.children().get(0);
        SchemaNode value = node.children().get(1);
        forEachEntry(node, () -> entries.put(String.valueOf(read(key)), read(value)));
        yield entries;
      }
    };
  }

  private GenericRecord record(Schema schema, List<SchemaNode> children) {
    GenericRecord record = new GenericData.Record(schema);
    for (SchemaNode field : children) {
      record.put(field.name(), read(field));
    }
    return record;
  }

  private @Nullable Object union(SchemaNode node) {
    Object chosen = null;
    for (SchemaNode branch : node.children()) {
      Object value = read(branch);
      chosen = value == null ? chosen : value;
    }
    return chosen;
  }

  private void forEachEntry(SchemaNode collection, Runnable readEntry) {
    BatchCursor first = columns[collection.firstLeaf()];
    if (first.definition() == collection.definition()) {
      skip(collection);
      return;
    }
    do {
      readEntry.run();
    } while (first.repetition() > collection.repetition());
  }

  private void skip(SchemaNode node) {
    for (int column = node.firstLeaf(); column < node.endLeaf(); column++) {
      columns[column].advance();
    }
  }
}
