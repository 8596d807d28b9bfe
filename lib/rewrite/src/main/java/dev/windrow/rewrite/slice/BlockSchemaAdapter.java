package dev.windrow.rewrite.slice;

import static java.util.stream.Collectors.toSet;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.schema.ColumnMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.parquet.schema.MessageType;

/** Converts the rows of a log data block to the table's schema, as a rewrite converts files. */
final class BlockSchemaAdapter {
  private final FileSchema table;

  /** The table's columns, or for a partial block those that it has. */
  private final FileSchema target;

  private final List<LeafColumn> places;

  BlockSchemaAdapter(
      FileSchema table, MessageType stored, boolean isPartial, ColumnMapping mapping) {
    Set<String> present =
        stored.getFields().stream()
            .flatMap(field -> mapping.targetOf(field.getName()).stream())
            .map(ColumnMapping.Target::name)
            .collect(toSet());

    List<SchemaNode> fields =
        table.root().children().stream()
            .filter(
                field ->
                    !isPartial
                        || MetaColumns.NAMES.contains(field.name())
                        || present.contains(field.name()))
            .toList();
    this.table = table;
    this.places = table.leavesOf(fields);
    this.target = isPartial ? schemaOf(fields, table.root().avro()) : table;
  }

  private static FileSchema schemaOf(List<SchemaNode> fields, Schema whole) {
    List<Schema.Field> copies =
        fields.stream()
            .map(field -> whole.getField(field.name()))
            .map(field -> new Schema.Field(field, field.schema()))
            .toList();
    return FileSchema.of(
        Schema.createRecord(whole.getName(), whole.getDoc(), whole.getNamespace(), false, copies));
  }

  FileSchema target() {
    return target;
  }

  /** Builds a batch of the table's schema from a function that gives each target column. */
  RowBatch assemble(int rows, Function<LeafColumn, ColumnBatch> source) {
    List<ColumnBatch> columns = new ArrayList<>(RowBatch.emptyColumns(table));
    target
        .leaves()
        .forEach(leaf -> columns.set(places.get(leaf.index()).index(), source.apply(leaf)));
    return new RowBatch(table, columns, rows);
  }

  RowBatch convert(RowBatch stored, List<ColumnOrigin> origins) {
    return assemble(
        stored.rows(),
        leaf -> {
          ColumnOrigin origin = origins.get(leaf.index());
          if (origin instanceof ColumnOrigin.Stored column) {
            return column.adapter().adapt(stored.column(column.index()));
          }
          return ((ColumnOrigin.Filled) origin).value().toBatch(stored.rows());
        });
  }
}
