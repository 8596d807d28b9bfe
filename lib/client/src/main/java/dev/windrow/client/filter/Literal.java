package dev.windrow.client.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.codec.MalformedException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;

/** A constant of SQL other than null, without its quotes. Bytes are in hexadecimal. */
record Literal(ValueKind kind, String text) {
  /** No column holds a number with nearly so many digits, and working with one would take long. */
  private static final int MOST_DIGITS = 400;

  /** Is empty for any other expression. */
  static Optional<Literal> of(Expression value) {
    if (value instanceof StringValue text && text.toString().startsWith("'")) {
      String quoted = SqlText.original(text);
      return of(ValueKind.TEXT, quoted.substring(1, quoted.length() - 1).replace("''", "'"));
    } else if (value instanceof DateTimeLiteralExpression time) {
      return switch (time.getType()) {
        case DATE -> of(ValueKind.DATE, time.getValue().replace("'", ""));
        case TIME -> of(ValueKind.TIME, time.getValue().replace("'", ""));
        default -> of(ValueKind.TIMESTAMP, time.getValue().replace("'", ""));
      };
    } else if (value instanceof CastExpression cast && (cast.isDate() || cast.isTimeStamp())) {
      return of(cast.getLeftExpression())
          .filter(inner -> inner.kind == ValueKind.TEXT)
          .map(
              inner ->
                  new Literal(cast.isDate() ? ValueKind.DATE : ValueKind.TIMESTAMP, inner.text));
    } else if (value instanceof SignedExpression signed && signed.getSign() != '~') {
      return of(signed.getExpression())
          .filter(number -> number.kind.isNumber())
          .map(number -> new Literal(number.kind, signed.getSign() + number.text));
    } else if (value instanceof HexValue hex && hex.getValue().strip().endsWith("'")) {
      return of(ValueKind.BYTES, hex.getValue().replaceAll("[xX' ]", ""));
    } else if (value instanceof LongValue) {
      return of(ValueKind.WHOLE, value.toString());
    } else if (value instanceof DoubleValue) {
      return of(ValueKind.DECIMAL, value.toString());
    }
    return value instanceof BooleanValue
        ? of(ValueKind.BOOLEAN, value.toString())
        : Optional.empty();
  }

  private static Optional<Literal> of(ValueKind kind, String text) {
    return Optional.of(new Literal(kind, text));
  }

  /** Throws {@link NumberFormatException} if the text is no number, or too large a one. */
  static BigDecimal number(String text) {
    if (text.length() <= MOST_DIGITS) {
      BigDecimal number = new BigDecimal(text.strip());
      if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
        return number;
      }
    }
    throw new NumberFormatException("It has too many digits");
  }

  /** Compares two numbers or two texts, as in {@code 1 = 1}. Is empty for any other pair. */
  Optional<Integer> compareWith(Literal other) {
    if (kind.isNumber() && other.kind.isNumber()) {
      try {
        return Optional.of(number(text).compareTo(number(other.text)));
      } catch (NumberFormatException tooLarge) {
        throw new MalformedException(
            "%.40s or %.40s has too many digits".formatted(text, other.text), tooLarge);
      }
    }
    return kind == ValueKind.TEXT && other.kind == ValueKind.TEXT
        ? Optional.of(Arrays.compareUnsigned(text.getBytes(UTF_8), other.text.getBytes(UTF_8)))
        : Optional.empty();
  }
}
