package dev.windrow.rewrite.convert;

import dev.windrow.rewrite.schema.LeafColumn;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Chooses the conversion from a stored type to the table's. */
final class Conversions {
  private Conversions() {}

  /**
   * Returns empty if the stored values need no conversion.
   *
   * @throws SchemaMismatchException if the types do not convert
   */
  static Optional<ValueConversion> between(
      PrimitiveType stored, LeafColumn leaf, CalendarRebase calendar) {
    LogicalTypeAnnotation from = stored.getLogicalTypeAnnotation();
    LogicalTypeAnnotation to = leaf.type().getLogicalTypeAnnotation();
    if (from instanceof DecimalLogicalTypeAnnotation || leaf.decimal() != null) {
      return DecimalConversions.conversion(stored, leaf);
    }
    if (TimeConversions.isTemporal(from)
        || TimeConversions.isTemporal(to)
        || stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      return TimeConversions.conversion(stored, leaf, calendar);
    }
    return switch (stored.getPrimitiveTypeName()) {
      case INT32, INT64 -> fromInteger(stored, leaf);
      case FLOAT -> fromFloat(stored, leaf);
      case DOUBLE ->
          isText(leaf)
              ? Optional.of(
                  ValueConversion.toText(bits -> Double.toString(Double.longBitsToDouble(bits))))
              : unchangedIf(leaf.physical() == PrimitiveTypeName.DOUBLE, stored, leaf);
      case BINARY -> unchangedIf(leaf.physical() == PrimitiveTypeName.BINARY, stored, leaf);
      case FIXED_LEN_BYTE_ARRAY ->
          unchangedIf(
              isSameFixed(stored, leaf)
                  || (leaf.physical() == PrimitiveTypeName.BINARY && to == null),
              stored,
              leaf);
      case BOOLEAN, INT96 ->
          unchangedIf(leaf.physical() == stored.getPrimitiveTypeName(), stored, leaf);
    };
  }

  private static Optional<ValueConversion> fromInteger(PrimitiveType stored, LeafColumn leaf) {
    boolean unsigned = isUnsigned(stored);
    boolean narrow = stored.getPrimitiveTypeName() == PrimitiveTypeName.INT32;
    if (!unsigned
        && (leaf.physical() == PrimitiveTypeName.INT64
            || (narrow && leaf.physical() == PrimitiveTypeName.INT32))) {
      return Optional.empty();
    }
    LongUnaryOperator number =
        !unsigned
            ? value -> value
            : narrow
                ? value -> value & 0xFFFF_FFFFL
                : value -> exact(value >= 0, value, Long.toUnsignedString(value), leaf);
    if (isText(leaf)) {
      return Optional.of(ValueConversion.toText(value -> Long.toString(number.applyAsLong(value))));
    }
    LongUnaryOperator cast =
        switch (leaf.physical()) {
          case INT64 -> value -> value;
          case INT32 -> value -> exact(value == (int) value, value, value, leaf);
          case FLOAT ->
              value ->
                  exact(fitsBits(value, 24), Float.floatToRawIntBits((float) value), value, leaf);
          case DOUBLE ->
              value ->
                  exact(
                      fitsBits(value, 53), Double.doubleToRawLongBits((double) value), value, leaf);
          default -> throw incompatible(stored, leaf);
        };
    return Optional.of(ValueConversion.ofNumbers(number.andThen(cast)));
  }

  /** Widens a float through its text as Hudi does, so 1.1 stays 1.1. No information is lost. */
  private static Optional<ValueConversion> fromFloat(PrimitiveType stored, LeafColumn leaf) {
    LongFunction<String> text = bits -> Float.toString(Float.intBitsToFloat((int) bits));
    if (leaf.physical() == PrimitiveTypeName.DOUBLE) {
      return Optional.of(
          ValueConversion.ofNumbers(
              bits -> Double.doubleToRawLongBits(Double.parseDouble(text.apply(bits)))));
    }
    return isText(leaf)
        ? Optional.of(ValueConversion.toText(text))
        : unchangedIf(leaf.physical() == PrimitiveTypeName.FLOAT, stored, leaf);
  }

  private static boolean fitsBits(long value, int significantBits) {
    long magnitude = Math.abs(value);
    return Long.SIZE - Long.numberOfLeadingZeros(magnitude) - Long.numberOfTrailingZeros(magnitude)
        <= significantBits;
  }

  private static long exact(boolean fits, long result, Object value, LeafColumn leaf) {
    if (!fits) {
      throw inexact(value, leaf);
    }
    return result;
  }

  static boolean isText(LeafColumn leaf) {
    return LogicalTypeAnnotation.stringType().equals(leaf.type().getLogicalTypeAnnotation());
  }

  static boolean isUnsigned(PrimitiveType stored) {
    return stored.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer
        && !integer.isSigned();
  }

  static boolean isSameFixed(PrimitiveType stored, LeafColumn leaf) {
    return stored.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
        && leaf.physical() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
        && stored.getTypeLength() == leaf.type().getTypeLength();
  }

  static Optional<ValueConversion> unchangedIf(
      boolean fits, PrimitiveType stored, LeafColumn leaf) {
    if (!fits) {
      throw incompatible(stored, leaf);
    }
    return Optional.empty();
  }

  static SchemaMismatchException incompatible(PrimitiveType stored, LeafColumn leaf) {
    return new SchemaMismatchException(
        "column %s is stored as %s, which does not convert exactly to the table's %s"
            .formatted(leaf.name(), describe(stored), describe(leaf.type())));
  }

  static SchemaMismatchException inexact(Object value, LeafColumn leaf) {
    return new SchemaMismatchException(
        "the value %s does not convert exactly to the table's %s"
            .formatted(value, describe(leaf.type())));
  }

  static String describe(PrimitiveType type) {
    LogicalTypeAnnotation label = type.getLogicalTypeAnnotation();
    String length =
        type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
            ? "(" + type.getTypeLength() + ")"
            : "";
    return type.getPrimitiveTypeName() + length + (label == null ? "" : " " + label);
  }
}
