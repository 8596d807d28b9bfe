package dev.windrow.rewrite.record;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.SchemaNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Takes Avro records apart into one batch for each column. */
public final class RecordShredder {
  private final FileSchema schema;
  private final List<SchemaNode> tableFields;
  private List<ColumnBatch> batches;
  private int rows;

  /** A value does not fit the table's schema. The message says where and why. */
  public static final class UnfitValue extends RuntimeException {
    private UnfitValue(String reason) {
      super(reason);
    }
  }

  public RecordShredder(FileSchema schema) {
    this.schema = schema;
    this.batches = RowBatch.emptyColumns(schema);
    List<SchemaNode> fields = schema.root().children();
    this.tableFields = fields.subList(MetaColumns.NAMES.size(), fields.size());
  }

  public boolean isFull() {
    return RowBatch.bytesHeld(batches) >= RowBatch.FULL_BYTES;
  }

  /** Returns the rows added so far, and starts a new batch. */
  public RowBatch drain() {
    RowBatch batch = new RowBatch(schema, batches, rows);
    batches = RowBatch.emptyColumns(schema);
    rows = 0;
    return batch;
  }

  public void addMeta(int column, @Nullable String value) {
    add(schema.root().children().get(column), value, 0);
  }

  /** Adds the data columns of a row. After an {@link UnfitValue} the shredder cannot be used. */
  public void addRow(GenericRecord row) {
    addFields(tableFields, row, 0);
    rows++;
  }

  /** The rows that have been added since the last batch. */
  public int rows() {
    return rows;
  }

  /** A column of the open batch, for a caller that appends its values and then ends the row. */
  public ColumnBatch column(int leaf) {
    return batches.get(leaf);
  }

  public void endRow() {
    rows++;
  }

  /** Takes back all that was added after this many rows, also a row that was not ended. */
  public void truncate(int kept) {
    rows = Math.min(rows, kept);
    for (ColumnBatch batch : batches) {
      while (batch.rows > rows) {
        int entry = --batch.entries;
        batch.rows -= batch.shape.isRepeated() && batch.repetitions[entry] != 0 ? 0 : 1;
        if (batch.definitions[entry] == batch.shape.maxDefinition()) {
          long value = batch.values[--batch.valueCount];
          batch.heap.size = batch.shape.binary() ? HeapSpan.offset(value) : 0;
        }
      }
    }
  }

  private void addFields(List<SchemaNode> fields, GenericRecord record, int repetition) {
    for (SchemaNode field : fields) {
      Schema.Field present = record.getSchema().getField(field.name());
      add(field, present == null ? null : record.get(present.pos()), repetition);
    }
  }

  /** Adds the value of one field, element or key, in Avro's generic form. */
  public void add(SchemaNode node, @Nullable Object value, int repetition) {
    if (value == null) {
      if (!node.optional()) {
        throw new UnfitValue(
            "column %s is null, which its type does not allow".formatted(node.path()));
      }
      addNothing(node, repetition, node.definition() - 1);
    } else if (node.kind() == SchemaNode.Kind.VALUE) {
      ColumnBatch batch = batches.get(node.firstLeaf());
      batch.addEntry(repetition, node.definition());
      if (!AvroValues.append(node.avro(), value, batch)) {
        throw unfit(node, value);
      }
    } else if (node.kind() == SchemaNode.Kind.RECORD && value instanceof GenericRecord record) {
      addFields(node.children(), record, repetition);
    } else if (node.kind() == SchemaNode.Kind.LIST && value instanceof Collection<?> elements) {
      addList(node, elements, repetition);
    } else if (node.kind() == SchemaNode.Kind.MAP && value instanceof Map<?, ?> entries) {
      addMap(node, entries, repetition);
    } else if (node.kind() == SchemaNode.Kind.UNION) {
      addUnion(node, value, repetition);
    } else {
      throw unfit(node, value);
    }
  }

  private void addList(SchemaNode node, Collection<?> elements, int repetition) {
    if (elements.isEmpty()) {
      addNothing(node, repetition, node.definition());
    }
    int next = repetition;
    for (Object element : elements) {
      add(node.children().get(0), element, next);
      next = node.repetition() + 1;
    }
  }

  private void addMap(SchemaNode node, Map<?, ?> entries, int repetition) {
    if (entries.isEmpty()) {
      addNothing(node, repetition, node.definition());
    }
    int next = repetition;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      add(node.children().get(0), entry.getKey(), next);
      add(node.children().get(1), entry.getValue(), next);
      next = node.repetition() + 1;
    }
  }

  private void addUnion(SchemaNode node, Object value, int repetition) {
    Schema chosen;
    try {
      chosen = node.avro().getTypes().get(GenericData.get().resolveUnion(node.avro(), value));
    } catch (AvroRuntimeException noBranch) {
      throw unfit(node, value);
    }
    for (SchemaNode branch : node.children()) {
      add(
          branch,
          branch.avro().getFullName().equals(chosen.getFullName()) ? value : null,
          repetition);
    }
  }

  /** Adds an entry without a value to each column below a node, for a null or an empty list. */
  public void addNothing(SchemaNode node, int repetition, int definition) {
    for (int column = node.firstLeaf(); column < node.endLeaf(); column++) {
      batches.get(column).addEntry(repetition, definition);
    }
  }

  private static UnfitValue unfit(SchemaNode node, Object value) {
    return new UnfitValue(
        "column %s holds a %s that does not fit its type, %s"
            .formatted(node.path(), value.getClass().getSimpleName(), node.avro()));
  }
}
