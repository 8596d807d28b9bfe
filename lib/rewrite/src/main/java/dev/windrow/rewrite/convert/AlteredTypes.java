package dev.windrow.rewrite.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.schema.LeafColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The conversions that only {@code ALTER COLUMN} brings about. Like Hudi's, they may round. */
final class AlteredTypes {
  private AlteredTypes() {}

  /** Empty if the types are no such pair. */
  static Optional<ValueConversion> conversion(PrimitiveType stored, LeafColumn leaf) {
    LogicalTypeAnnotation from = stored.getLogicalTypeAnnotation();
    boolean isDate = from instanceof DateLogicalTypeAnnotation;
    boolean isText = from instanceof StringLogicalTypeAnnotation;
    DecimalLogicalTypeAnnotation decimal = leaf.decimal();
    if (Conversions.isText(leaf) && (isDate || from instanceof DecimalLogicalTypeAnnotation)) {
      return Optional.of(
          fromText(stored, leaf, (text, target) -> add(text.getBytes(UTF_8), target)));
    }
    if (decimal != null && (isText || isNumber(stored))) {
      return Optional.of(
          fromText(
              stored,
              leaf,
              (text, target) ->
                  add(DecimalConversions.encode(rounded(text, decimal), leaf, decimal), target)));
    }
    if (isText && leaf.type().getLogicalTypeAnnotation() instanceof DateLogicalTypeAnnotation) {
      return Optional.of(
          fromText(
              stored, leaf, (text, target) -> target.addValue(LocalDate.parse(text).toEpochDay())));
    }
    return isWhole(stored) ? toFloatingPoint(leaf) : Optional.empty();
  }

  /** The check of the exponent keeps a text such as 1e999999999 from taking all memory. */
  private static BigDecimal rounded(String text, DecimalLogicalTypeAnnotation type) {
    BigDecimal value = new BigDecimal(text.strip());
    if (Math.abs((long) value.scale()) > 2 * Double.MAX_EXPONENT) {
      throw new NumberFormatException(text);
    }
    return value.setScale(type.getScale(), RoundingMode.HALF_UP);
  }

  private static Optional<ValueConversion> toFloatingPoint(LeafColumn leaf) {
    return switch (leaf.physical()) {
      case FLOAT ->
          Optional.of(ValueConversion.ofNumbers(value -> Float.floatToRawIntBits((float) value)));
      case DOUBLE ->
          Optional.of(
              ValueConversion.ofNumbers(value -> Double.doubleToRawLongBits((double) value)));
      default -> Optional.empty();
    };
  }

  private static ValueConversion fromText(
      PrimitiveType type, LeafColumn leaf, BiConsumer<String, ColumnBatch> add) {
    return (stored, target) -> {
      for (int i = 0; i < stored.valueCount; i++) {
        String text = textOf(type, stored, stored.values[i]);
        try {
          add.accept(text, target);
        } catch (NumberFormatException | DateTimeParseException unfit) {
          throw Conversions.inexact(text, leaf);
        }
      }
    };
  }

  private static String textOf(PrimitiveType type, ColumnBatch column, long value) {
    if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      BigInteger unscaled =
          column.shape.binary()
              ? new BigInteger(HeapSpan.copy(column.heap.array, value))
              : BigInteger.valueOf(value);
      return new BigDecimal(unscaled, decimal.getScale()).toPlainString();
    }
    return switch (type.getPrimitiveTypeName()) {
      case INT32, INT64 ->
          isWhole(type) ? Long.toString(value) : LocalDate.ofEpochDay(value).toString();
      case FLOAT -> Float.toString(Float.intBitsToFloat((int) value));
      case DOUBLE -> Double.toString(Double.longBitsToDouble(value));
      default -> new String(HeapSpan.copy(column.heap.array, value), UTF_8);
    };
  }

  private static void add(byte[] bytes, ColumnBatch target) {
    target.addValue(bytes, 0, bytes.length);
  }

  private static boolean isNumber(PrimitiveType type) {
    return isWhole(type)
        || type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT
        || type.getPrimitiveTypeName() == PrimitiveTypeName.DOUBLE;
  }

  private static boolean isWhole(PrimitiveType type) {
    LogicalTypeAnnotation label = type.getLogicalTypeAnnotation();
    return (type.getPrimitiveTypeName() == PrimitiveTypeName.INT32
            || type.getPrimitiveTypeName() == PrimitiveTypeName.INT64)
        && (label == null
            || (label instanceof IntLogicalTypeAnnotation integer && integer.isSigned()));
  }
}
