package dev.windrow.rewrite.schema;

import dev.windrow.rewrite.column.ColumnShape;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A primitive column of a base file.
 *
 * @param name the dotted path, such as {@code address.city} or {@code tags.element}
 */
public record LeafColumn(int index, String name, ColumnDescriptor descriptor, ColumnShape shape) {
  public PrimitiveType type() {
    return descriptor.getPrimitiveType();
  }

  public PrimitiveTypeName physical() {
    return type().getPrimitiveTypeName();
  }

  /** Whether the values are text or bytes, and so are ordered byte by byte. */
  public boolean holdsStrings() {
    return shape.binary() && decimal() == null;
  }

  public @Nullable DecimalLogicalTypeAnnotation decimal() {
    return type().getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal
        ? decimal
        : null;
  }
}
