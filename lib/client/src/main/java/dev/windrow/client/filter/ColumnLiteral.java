package dev.windrow.client.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.codec.MalformedException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * A literal in the type of the column that it is compared with.
 *
 * @param floor the greatest of the column's {@link OrderedValues} that is not above the literal
 * @param isExact whether that is the literal itself, which 2.5 is not in a column of integers
 * @param spelling an exact text or whole number as a record key has it
 */
@SuppressWarnings("ArrayRecordComponent")
record ColumnLiteral(LeafColumn column, byte[] floor, boolean isExact, String spelling) {
  /** Reads text as the column's type. */
  static ColumnLiteral of(LeafColumn column, String text) {
    return of(column, new Literal(ValueKind.TEXT, text));
  }

  /** Converts a literal as Spark SQL does. A time without an offset is in UTC. */
  static ColumnLiteral of(LeafColumn column, Literal literal) {
    ValueKind kind = ValueKind.of(column);
    // Spark would convert the column instead, and so order its values in another way.
    if (kind == ValueKind.TEXT && literal.kind() != ValueKind.TEXT) {
      throw new UnsupportedFilterException(
          "the column %s holds text, so write the value as '%s'"
              .formatted(column.name(), literal.text()));
    }
    try {
      return parse(column, kind, literal);
    } catch (IllegalArgumentException | DateTimeException misfit) {
      throw new MalformedException(
          "'%.80s' is no value for the column %s, which holds %s"
              .formatted(literal.text(), column.name(), examplesOf(kind)),
          misfit);
    }
  }

  Filter comparedBy(Operator operator) {
    return switch (operator) {
      case EQUAL, UNEQUAL -> new Membership(column, List.of(this), operator == Operator.EQUAL);
      case LESS, AT_MOST -> new Comparison(column, isExact ? operator : Operator.AT_MOST, floor);
      case GREATER, AT_LEAST ->
          new Comparison(column, isExact ? operator : Operator.GREATER, floor);
    };
  }

  private static ColumnLiteral parse(LeafColumn column, ValueKind kind, Literal literal) {
    String text = literal.text();
    if (!isComparable(kind, literal.kind())) {
      throw new IllegalArgumentException("It has another type");
    }
    OrderedValues values = new OrderedValues(column);
    return switch (kind) {
      case TEXT, BYTES ->
          new ColumnLiteral(
              column,
              values.of(
                  literal.kind() == ValueKind.BYTES
                      ? HexFormat.of().parseHex(text)
                      : text.getBytes(UTF_8)),
              true,
              text);
      case BOOLEAN ->
          whole(
              column,
              switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "true", "1" -> BigDecimal.ONE;
                case "false", "0" -> BigDecimal.ZERO;
                default -> throw new IllegalArgumentException("It is no boolean");
              });
      case WHOLE ->
          // Spark cuts the fraction off a text, or fails, depending on its settings.
          whole(
              column,
              literal.kind() == ValueKind.TEXT
                  ? BigDecimal.valueOf(Long.parseLong(text.strip()))
                  : Literal.number(text));
      case DECIMAL -> whole(column, Literal.number(text));
      case FLOAT -> {
        // Beside a fraction Spark widens the column, so 0.1 equals no float. '0.1' does.
        double wanted =
            literal.kind() == ValueKind.DECIMAL
                ? Double.parseDouble(text)
                : Float.parseFloat(floatText(text));
        float below = (float) wanted > wanted ? Math.nextDown((float) wanted) : (float) wanted;
        yield new ColumnLiteral(
            column, values.of(Float.floatToIntBits(below)), !(below < wanted), text);
      }
      case DOUBLE ->
          new ColumnLiteral(
              column,
              values.of(Double.doubleToLongBits(Double.parseDouble(floatText(text)))),
              true,
              text);
      case DATE ->
          whole(
              column,
              literal.kind() == ValueKind.TIMESTAMP
                  ? TimeLiterals.secondsOf(literal)
                      .divide(
                          BigDecimal.valueOf(Duration.ofDays(1).toSeconds()),
                          20,
                          RoundingMode.FLOOR)
                  : BigDecimal.valueOf(TimeLiterals.dayOf(text).toEpochDay()));
      case TIME ->
          whole(column, BigDecimal.valueOf(LocalTime.parse(text.strip()).toNanoOfDay(), 9));
      case TIMESTAMP ->
          whole(
              column,
              literal.kind() == ValueKind.TEXT && isWithoutZone(column)
                  ? TimeLiterals.secondsAsWritten(text)
                  : TimeLiterals.secondsOf(literal));
    };
  }

  private static boolean isWithoutZone(LeafColumn column) {
    return column.type().getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp
        && !timestamp.isAdjustedToUTC();
  }

  private static boolean isComparable(ValueKind column, ValueKind literal) {
    return switch (literal) {
      case TEXT -> true;
      case WHOLE -> column.isNumber() || column == ValueKind.BOOLEAN;
      case DECIMAL, FLOAT, DOUBLE -> column.isNumber();
      case DATE, TIMESTAMP -> column == ValueKind.DATE || column == ValueKind.TIMESTAMP;
      case BOOLEAN, BYTES, TIME -> column == literal;
    };
  }

  private static String examplesOf(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN -> "true or false";
      case WHOLE -> "whole numbers";
      case DECIMAL, FLOAT, DOUBLE -> "numbers";
      case TEXT -> "text";
      case BYTES -> "bytes such as x'0aff'";
      case DATE -> "dates such as '2024-01-31'";
      case TIME -> "times such as '09:30:00'";
      case TIMESTAMP -> "timestamps such as '2024-01-31 09:30:00'";
    };
  }

  /** Respells Spark's words for NaN and the infinities as Java's. */
  private static String floatText(String text) {
    return text.strip()
        .replaceFirst("(?i)^nan$", "NaN")
        .replaceFirst("(?i)^([+-]?)inf(inity)?$", "$1Infinity");
  }

  /** For a column that stores whole numbers, which may count hundredths or microseconds. */
  private static ColumnLiteral whole(LeafColumn column, BigDecimal value) {
    LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal = column.decimal();
    BigInteger limit =
        decimal != null
            ? BigInteger.TEN.pow(decimal.getPrecision())
            : BigInteger.TWO.pow(
                column.physical() == PrimitiveTypeName.INT64 ? Long.SIZE - 1 : Integer.SIZE - 1);
    BigDecimal number = value.movePointRight(ValueKind.scaleOf(column));
    BigInteger floor = number.setScale(0, RoundingMode.FLOOR).toBigInteger();
    if (floor.compareTo(limit) >= 0 || floor.compareTo(limit.negate()) < 0) {
      return new ColumnLiteral(
          column,
          floor.signum() > 0 ? OrderedValues.ABOVE_ALL : OrderedValues.BELOW_ALL,
          false,
          "");
    }
    OrderedValues values = new OrderedValues(column);
    return new ColumnLiteral(
        column,
        column.shape().binary() ? values.of(floor.toByteArray()) : values.of(floor.longValue()),
        new BigDecimal(floor).compareTo(number) == 0,
        floor.toString());
  }
}
