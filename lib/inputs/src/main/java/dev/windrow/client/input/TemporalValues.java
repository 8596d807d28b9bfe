package dev.windrow.client.input;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Converts dates and times between text, {@code java.time} and Avro's logical types. */
public final class TemporalValues {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final Pattern EPOCH = Pattern.compile("-?\\d{1,19}+(\\.\\d{1,9})?");

  private TemporalValues() {}

  static boolean isTemporal(String label) {
    return label.equals("date") || label.startsWith("time") || label.startsWith("local-timestamp");
  }

  /** Returns the {@code java.time} value that a number of a logical type stands for. */
  public static Object meaning(String label, long number) {
    if (label.equals("date")) {
      return LocalDate.ofEpochDay(number);
    }
    if (label.startsWith("time-")) {
      return LocalTime.ofNanoOfDay(number * nanosPerUnit(label));
    }
    long perSecond = NANOS_PER_SECOND / nanosPerUnit(label);
    Instant instant =
        Instant.ofEpochSecond(
            Math.floorDiv(number, perSecond),
            Math.floorMod(number, perSecond) * nanosPerUnit(label));
    return label.startsWith("local") ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
  }

  /** Returns the number that a logical type stores for a value. An int or a long is unchanged. */
  static long number(String label, Object value, FormatChoice format) {
    if (value instanceof Integer || value instanceof Long) {
      return ((Number) value).longValue();
    }
    Object time = value instanceof TextValue cell ? parse(label, cell, format) : value;
    if (label.startsWith("time-")) {
      if (time instanceof LocalTime clock) {
        return units(label, 0, clock.toNanoOfDay(), value);
      }
      throw CoercionException.of(value, "is not a time of day");
    }
    Optional<ZoneOffset> offset = Optional.empty();
    LocalDateTime local;
    if (time instanceof LocalDate day) {
      local = day.atStartOfDay();
    } else if (time instanceof LocalDateTime given) {
      local = given;
    } else {
      OffsetDateTime zoned = zoned(time);
      local = zoned.toLocalDateTime();
      offset = Optional.of(zoned.getOffset());
    }
    if (label.equals("date")) {
      if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw CoercionException.of(value, "has a time of day, which a date would lose");
      }
      return local.toLocalDate().toEpochDay();
    }
    ZoneId zone = format.settings().zone();
    long seconds =
        !label.startsWith("local")
            ? local.toEpochSecond(offset.orElseGet(() -> offsetIn(zone, local, value)))
            : offset
                .map(given -> local.atOffset(given).atZoneSameInstant(zone).toLocalDateTime())
                .orElse(local)
                .toEpochSecond(ZoneOffset.UTC);
    return units(label, seconds, local.get(ChronoField.NANO_OF_SECOND), value);
  }

  private static OffsetDateTime zoned(Object time) {
    if (time instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC);
    }
    if (time instanceof OffsetDateTime || time instanceof ZonedDateTime) {
      return OffsetDateTime.from((TemporalAccessor) time);
    }
    throw CoercionException.of(time, "is not a date or a timestamp");
  }

  private static ZoneOffset offsetIn(ZoneId zone, LocalDateTime local, Object value) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw CoercionException.of(
          value,
          "%s in %s, where the clocks change then. Write its offset"
              .formatted(offsets.isEmpty() ? "does not exist" : "is ambiguous", zone));
    }
    return offsets.get(0);
  }

  private static Object parse(String label, TextValue cell, FormatChoice format) {
    String text = cell.stripped();
    if (label.startsWith("time-")) {
      return ParsedDate.timeOfDay(text)
          .orElseThrow(() -> CoercionException.of(cell, "is not a time of day"));
    }
    if (!label.equals("date") && EPOCH.matcher(text).matches()) {
      return sinceEpoch(cell, format.settings());
    }
    String expected =
        label.equals("date")
            ? "is not a date, such as 2024-01-31"
            : "is not a timestamp, such as 2024-01-31T09:30:00Z";
    ParsedDate written =
        ParsedDate.parse(text).orElseThrow(() -> CoercionException.of(cell, expected));
    LocalDateTime local =
        written
            .day(cell, format)
            .orElseThrow(() -> CoercionException.of(cell, "is no day of the calendar"))
            .atTime(written.time().orElse(LocalTime.MIDNIGHT));
    return written.offset().isPresent() ? local.atOffset(written.offset().get()) : local;
  }

  private static Instant sinceEpoch(TextValue cell, InputSettings settings) {
    if (settings.epochUnit().isEmpty()) {
      throw CoercionException.of(
          cell,
          "is ambiguous as a timestamp. If it counts from 1970, set %s to seconds, millis, micros or nanos"
              .formatted(InputSettings.EPOCH_UNIT.key()));
    }
    BigInteger[] parts =
        new BigDecimal(cell.stripped())
            .multiply(BigDecimal.valueOf(nanosOf(settings.epochUnit().get())))
            .toBigIntegerExact()
            .divideAndRemainder(BigInteger.valueOf(NANOS_PER_SECOND));
    return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
  }

  private static long units(String label, long seconds, long nanos, Object value) {
    long unit = nanosPerUnit(label);
    if (nanos % unit != 0) {
      throw CoercionException.of(value, "is finer than the column's type, " + label);
    }
    return Math.addExact(Math.multiplyExact(seconds, NANOS_PER_SECOND / unit), nanos / unit);
  }

  static long nanosPerUnit(String label) {
    return label.endsWith("millis") ? 1_000_000 : label.endsWith("micros") ? 1_000 : 1;
  }

  static long nanosOf(InputSettings.EpochUnit unit) {
    return switch (unit) {
      case SECONDS -> NANOS_PER_SECOND;
      case MILLIS -> 1_000_000;
      case MICROS -> 1_000;
      case NANOS -> 1;
    };
  }
}
