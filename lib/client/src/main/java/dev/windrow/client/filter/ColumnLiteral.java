package dev.windrow.client.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.codec.MalformedException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/**
 * A literal in the type of the column that it is compared with.
 *
 * @param floor the greatest of the column's {@link OrderedValues} that is not above the literal
 * @param isExact whether that is the literal itself, which 2.5 is not in a column of integers
 */
@SuppressWarnings("ArrayRecordComponent")
record ColumnLiteral(LeafColumn column, byte[] floor, boolean isExact) {
  /** No column holds a number with an exponent near this, and scaling one would take long. */
  private static final int MOST_DIGITS = 400;

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("[[' ']['T']")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("][XXX]")
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.MINUTE_OF_HOUR, 0)
          .parseDefaulting(ChronoField.SECOND_OF_MINUTE, 0)
          .parseDefaulting(ChronoField.NANO_OF_SECOND, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  /** Reads a literal's text as the column's type. A time without an offset is in UTC. */
  static ColumnLiteral of(LeafColumn column, String text) {
    try {
      return parse(column, text);
    } catch (NumberFormatException | DateTimeParseException misfit) {
      throw new MalformedException(
          "'%s' is no value for the column %s".formatted(text, column.name()), misfit);
    }
  }

  Filter comparedBy(Operator operator) {
    if (isExact) {
      return new Filter.Comparison(column, operator, floor);
    }
    return switch (operator) {
      case EQUAL -> Filter.NONE;
      case UNEQUAL -> new Filter.NullTest(column, false);
      case LESS, AT_MOST -> new Filter.Comparison(column, Operator.AT_MOST, floor);
      case GREATER, AT_LEAST -> new Filter.Comparison(column, Operator.GREATER, floor);
    };
  }

  private static ColumnLiteral parse(LeafColumn column, String text) {
    OrderedValues values = new OrderedValues(column);
    LogicalTypeAnnotation label = column.type().getLogicalTypeAnnotation();
    if (label instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      return whole(
          column,
          number(text).movePointRight(decimal.getScale()),
          BigInteger.TEN.pow(decimal.getPrecision()));
    }
    return switch (column.physical()) {
      case BOOLEAN ->
          whole(
              column,
              number(text.toLowerCase(Locale.ROOT).replace("true", "1").replace("false", "0")),
              BigInteger.TWO);
      case INT32 -> whole(column, countOf(label, text), BigInteger.TWO.pow(Integer.SIZE - 1));
      case INT64 -> whole(column, countOf(label, text), BigInteger.TWO.pow(Long.SIZE - 1));
      case FLOAT -> {
        // Spark widens the column, so 0.1 equals no float.
        double wanted = Double.parseDouble(text);
        float below = (float) wanted > wanted ? Math.nextDown((float) wanted) : (float) wanted;
        yield new ColumnLiteral(column, values.of(Float.floatToIntBits(below)), !(below < wanted));
      }
      case DOUBLE ->
          new ColumnLiteral(
              column, values.of(Double.doubleToLongBits(Double.parseDouble(text))), true);
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          new ColumnLiteral(column, values.of(text.getBytes(UTF_8)), true);
    };
  }

  /** A number, or the days or units of time since the epoch. */
  private static BigDecimal countOf(@Nullable LogicalTypeAnnotation label, String text) {
    if (label instanceof TimestampLogicalTypeAnnotation timestamp) {
      return secondsOf(text)
          .movePointRight(
              switch (timestamp.getUnit()) {
                case MILLIS -> 3;
                case MICROS -> 6;
                case NANOS -> 9;
              });
    }
    return LogicalTypeAnnotation.dateType().equals(label)
        ? secondsOf(text)
            .divide(BigDecimal.valueOf(Duration.ofDays(1).toSeconds()), 20, RoundingMode.FLOOR)
        : number(text);
  }

  private static BigDecimal secondsOf(String text) {
    Instant time = TIME.parse(text.strip(), Instant::from);
    return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
  }

  private static BigDecimal number(String text) {
    BigDecimal number = new BigDecimal(text.strip());
    if (Math.abs((long) number.scale()) > MOST_DIGITS) {
      throw new NumberFormatException("Its exponent is too large");
    }
    return number;
  }

  /** For a column of whole numbers from minus the limit to just below the limit. */
  private static ColumnLiteral whole(LeafColumn column, BigDecimal number, BigInteger limit) {
    BigInteger floor = number.setScale(0, RoundingMode.FLOOR).toBigInteger();
    if (floor.compareTo(limit) >= 0 || floor.compareTo(limit.negate()) < 0) {
      return new ColumnLiteral(
          column, floor.signum() > 0 ? OrderedValues.ABOVE_ALL : OrderedValues.BELOW_ALL, false);
    }
    OrderedValues values = new OrderedValues(column);
    return new ColumnLiteral(
        column,
        column.shape().binary() ? values.of(floor.toByteArray()) : values.of(floor.longValue()),
        new BigDecimal(floor).compareTo(number) == 0);
  }
}
