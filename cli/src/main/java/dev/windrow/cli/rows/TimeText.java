package dev.windrow.cli.rows;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.apache.avro.Schema;

/**
 * Formats the number of a date, time or timestamp in ISO's form.
 *
 * @param digits how many follow the seconds of a timestamp
 */
record TimeText(String label, ChronoUnit unit, int digits) {
  /** Empty for a type that is not a number with a label. */
  static Optional<TimeText> of(Schema type) {
    if (type.getLogicalType() == null
        || (type.getType() != Schema.Type.INT && type.getType() != Schema.Type.LONG)) {
      return Optional.empty();
    }
    String label = type.getLogicalType().getName();
    ChronoUnit unit =
        label.endsWith("millis")
            ? ChronoUnit.MILLIS
            : label.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    return Optional.of(new TimeText(label, unit, unit == ChronoUnit.NANOS ? 9 : 6));
  }

  String format(long number) {
    if (label.equals("date")) {
      return LocalDate.ofEpochDay(number).toString();
    }
    LocalDateTime time = LocalDateTime.ofInstant(Instant.EPOCH.plus(number, unit), ZoneOffset.UTC);
    if (label.startsWith("time-")) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    // This runs for every row, and DateTimeFormatter is slower than appending the digits.
    StringBuilder text = new StringBuilder(32).append(time.toLocalDate());
    pad(text.append('T'), time.getHour(), 2);
    pad(text.append(':'), time.getMinute(), 2);
    pad(text.append(':'), time.getSecond(), 2);
    pad(
        text.append('.'),
        unit == ChronoUnit.NANOS ? time.getNano() : time.getNano() / 1000,
        digits);
    return text.append(label.startsWith("local") ? "" : "Z").toString();
  }

  private static void pad(StringBuilder text, int number, int width) {
    for (int zeros = width - 1, rest = number / 10; zeros > 0; zeros--, rest /= 10) {
      if (rest == 0) {
        text.append('0');
      }
    }
    text.append(number);
  }
}
