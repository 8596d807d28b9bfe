package dev.windrow.client.key;

import static java.util.stream.Collectors.joining;

import dev.windrow.rewrite.batch.KeyText;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.Leaf;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.schema.Node;
import dev.windrow.table.WindrowException;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** A column's values as Hudi spells them in keys and partition paths. */
public record FieldText(Node field, Leaf leaf) {

  /**
   * The column with a dotted path, if its values have such a spelling.
   *
   * @param role what it is for, as in "the key column"
   */
  public static FieldText of(
      FileSchema schema, String path, String role, Function<String, WindrowException> refusal) {
    Node field = find(schema, path, role, refusal);
    Leaf leaf = schema.leaf(field.firstLeaf());
    Schema.Type type = field.avro().getType();
    if ((type == Schema.Type.BYTES || type == Schema.Type.FIXED) && leaf.decimal() == null) {
      throw refusal.apply(
          "the %s column %s holds bytes, which have no spelling as text".formatted(role, path));
    }
    return new FieldText(field, leaf);
  }

  /** The column with a dotted path, if it has one value in each row. */
  public static Node find(
      FileSchema schema, String path, String role, Function<String, WindrowException> refusal) {
    return schema
        .scalar(path)
        .filter(field -> field.firstLeaf() >= MetaColumns.NAMES.size())
        .orElseThrow(
            () ->
                refusal.apply(
                    "the %s column '%s' is not among its columns of one value: %s"
                        .formatted(
                            role,
                            path,
                            schema.ownLeaves().stream()
                                .map(Leaf::name)
                                .filter(name -> schema.scalar(name).isPresent())
                                .collect(joining(", ")))));
  }

  String name() {
    return field.path();
  }

  /** Whether Hudi's writers spell it in more than one way, depending on their settings. */
  boolean hasSeveralSpellings() {
    return leaf.type().getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation;
  }

  /** Null for a null. */
  @Nullable String in(RowBatch batch, int row) {
    return KeyText.value(leaf, batch, row);
  }
}
