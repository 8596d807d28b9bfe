package dev.windrow.client.key;

import static java.util.stream.Collectors.joining;

import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.SchemaNode;
import dev.windrow.table.WindrowException;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** A column's values as Hudi spells them in keys and partition paths. */
public record FieldText(SchemaNode field, LeafColumn leaf) {

  /** Finds a column that Hudi can write as text. In errors, {@code role} is "key" or the like. */
  public static FieldText of(
      FileSchema schema, String path, String role, Function<String, WindrowException> refusal) {
    SchemaNode field = find(schema, path, role, refusal);
    LeafColumn leaf = schema.leaf(field.firstLeaf());
    Schema.Type type = field.avro().getType();
    if ((type == Schema.Type.BYTES || type == Schema.Type.FIXED) && leaf.decimal() == null) {
      throw refusal.apply(
          "the %s column %s holds bytes, which have no spelling as text".formatted(role, path));
    }
    return new FieldText(field, leaf);
  }

  /** Finds a column by its dotted path, and refuses one that is not a scalar. */
  public static SchemaNode find(
      FileSchema schema, String path, String role, Function<String, WindrowException> refusal) {
    Optional<SchemaNode> found =
        schema.scalar(path).filter(field -> field.firstLeaf() >= MetaColumns.NAMES.size());
    if (found.isPresent()) {
      return found.get();
    }
    String scalars =
        schema.ownLeaves().stream()
            .map(LeafColumn::name)
            .filter(name -> schema.scalar(name).isPresent())
            .collect(joining(", "));
    throw refusal.apply(
        "the %s column '%s' is not among its columns of one value: %s"
            .formatted(role, path, scalars));
  }

  String name() {
    return field.path();
  }

  /** Whether the column is a timestamp with a zone. Hudi writes a local one only as a number. */
  boolean isInstant() {
    return leaf.type().getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
        && time.isAdjustedToUTC();
  }

  /** Returns a timestamp in milliseconds, rounded towards 1970 as Hudi rounds it. */
  Optional<Long> epochMillis(RowBatch batch, int row) {
    IndexedColumn column = batch.indexed(leaf.index());
    long perMilli =
        switch (((TimestampLogicalTypeAnnotation) leaf.type().getLogicalTypeAnnotation())
            .getUnit()) {
          case MILLIS -> 1;
          case MICROS -> 1_000;
          case NANOS -> 1_000_000;
        };
    return column.hasValue(row) ? Optional.of(column.value(row) / perMilli) : Optional.empty();
  }

  /** Returns a row's value as text, or null if it is null. */
  @Nullable String in(RowBatch batch, int row) {
    return KeyText.value(leaf, batch, row);
  }

  /** Whether a row's value is neither null nor the empty string. */
  boolean hasText(RowBatch batch, int row) {
    IndexedColumn column = batch.indexed(leaf.index());
    return column.hasValue(row)
        && (!leaf.shape().binary() || HeapSpan.length(column.value(row)) > 0);
  }
}
