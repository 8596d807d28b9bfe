package dev.windrow.rewrite.record;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Puts Avro records together from one batch for each column, all of the same rows. */
public final class RecordAssembler {
  private final Node root;
  private final BatchCursor[] columns;

  public RecordAssembler(FileSchema schema, List<ColumnBatch> batches) {
    this.root = schema.root();
    this.columns = batches.stream().map(BatchCursor::new).toArray(BatchCursor[]::new);
  }

  public GenericRecord next() {
    return record(root);
  }

  private @Nullable Object read(Node node) {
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
      case RECORD -> record(node);
      case UNION -> union(node);
      case LIST -> {
        List<@Nullable Object> elements = new ArrayList<>();
        forEachEntry(node, () -> elements.add(read(node.children().get(0))));
        yield elements;
      }
      case MAP -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        forEachEntry(
            node,
            () ->
                entries.put(
                    String.valueOf(read(node.children().get(0))), read(node.children().get(1))));
        yield entries;
      }
    };
  }

  private GenericRecord record(Node node) {
    GenericRecord record = new GenericData.Record(node.avro());
    for (Node field : node.children()) {
      record.put(field.name(), read(field));
    }
    return record;
  }

  private @Nullable Object union(Node node) {
    Object chosen = null;
    for (Node branch : node.children()) {
      Object value = read(branch);
      chosen = value == null ? chosen : value;
    }
    return chosen;
  }

  private void forEachEntry(Node collection, Runnable readEntry) {
    BatchCursor first = columns[collection.firstLeaf()];
    if (first.definition() == collection.definition()) {
      skip(collection);
      return;
    }
    do {
      readEntry.run();
    } while (first.repetition() > collection.repetition());
  }

  private void skip(Node node) {
    for (int column = node.firstLeaf(); column < node.endLeaf(); column++) {
      columns[column].advance();
    }
  }
}
