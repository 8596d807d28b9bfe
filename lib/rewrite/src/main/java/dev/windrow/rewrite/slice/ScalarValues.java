package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.batch.IndexedColumn;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.LeafColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Converts between single Java values and the values of a column. */
final class ScalarValues {
  private ScalarValues() {}

  /** A row's value, which must not be null. A timestamp stays the number that is stored. */
  static Object get(LeafColumn leaf, RowBatch batch, int row) {
    IndexedColumn column = batch.indexed(leaf.index());
    long value = column.value(row);
    LogicalTypeAnnotation label = leaf.type().getLogicalTypeAnnotation();
    if (label instanceof DecimalLogicalTypeAnnotation decimal) {
      return new BigDecimal(
          new BigInteger(HeapSpan.copy(column.heap(), value)), decimal.getScale());
    }
    return switch (leaf.physical()) {
      case BOOLEAN -> value != 0;
      case INT32 ->
          LogicalTypeAnnotation.dateType().equals(label)
              ? LocalDate.ofEpochDay(value)
              : Integer.valueOf((int) value);
      case INT64 -> value;
      case FLOAT -> Float.intBitsToFloat((int) value);
      case DOUBLE -> Double.longBitsToDouble(value);
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          label == null ? HeapSpan.copy(column.heap(), value) : column.text(row);
    };
  }

  /** Adds a value to a column, unless it is not of the column's type. */
  static boolean add(Object value, LeafColumn leaf, ColumnBatch column) {
    PrimitiveTypeName type = leaf.physical();
    DecimalLogicalTypeAnnotation decimal = leaf.decimal();
    if (value instanceof BigDecimal number && decimal != null) {
      BigDecimal scaled = number.setScale(decimal.getScale(), RoundingMode.FLOOR);
      return add(scaled.unscaledValue().toByteArray(), leaf, column);
    } else if (value instanceof byte[] bytes && column.shape.binary()) {
      column.addValue(bytes, 0, bytes.length);
    } else if (value instanceof Instant time
        && leaf.type().getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation label) {
      long micros = time.getEpochSecond() * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
      column.addValue(
          switch (label.getUnit()) {
            case MILLIS -> Math.floorDiv(micros, 1000L);
            case MICROS -> micros;
            case NANOS -> micros * 1000;
          });
    } else if (value instanceof Integer number
        && (type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64)) {
      column.addValue(number);
    } else if (value instanceof Long number && type == PrimitiveTypeName.INT64) {
      column.addValue(number);
    } else if (value instanceof Float number && type == PrimitiveTypeName.FLOAT) {
      column.addValue(Float.floatToRawIntBits(number));
    } else if (value instanceof Double number && type == PrimitiveTypeName.DOUBLE) {
      column.addValue(Double.doubleToRawLongBits(number));
    } else if (value instanceof Boolean flag && type == PrimitiveTypeName.BOOLEAN) {
      column.addValue(flag ? 1 : 0);
    } else {
      return false;
    }
    return true;
  }
}
