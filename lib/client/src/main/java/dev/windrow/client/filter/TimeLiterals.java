package dev.windrow.client.filter;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Reads dates and timestamps. One without an offset is in UTC. */
final class TimeLiterals {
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

  private TimeLiterals() {}

  /** The day as it is written, whatever time and offset follow. */
  static LocalDate dayOf(String text) {
    return TIME.parse(text.strip(), LocalDate::from);
  }

  /** The seconds since 1970. */
  static BigDecimal secondsOf(Literal literal) {
    return secondsOf(
        literal.kind() == ValueKind.DATE
            ? dayOf(literal.text()).atStartOfDay(ZoneOffset.UTC).toInstant()
            : TIME.parse(literal.text().strip(), Instant::from));
  }

  /** The same without the offset, as Spark reads a text beside a column that has no zone. */
  static BigDecimal secondsAsWritten(String text) {
    return secondsOf(TIME.parse(text.strip(), LocalDateTime::from).toInstant(ZoneOffset.UTC));
  }

  private static BigDecimal secondsOf(Instant time) {
    return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
  }
}
