package dev.windrow.services.clustering;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A span of each day, which may cross midnight. The start is inside it and the end is not. */
record TimeWindow(LocalTime start, LocalTime end, ZoneId zone) {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,2}):(\\d\\d) *[-–] *(\\d{1,2}):(\\d\\d)(?: +(\\S+))?");
  private static final String EXPECTED =
      "two different times such as 22:00-06:00, then perhaps a zone";

  static TimeWindow parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(EXPECTED);
    }
    try {
      TimeWindow window =
          new TimeWindow(
              time(parts.group(1), parts.group(2)),
              time(parts.group(3), parts.group(4)),
              parts.group(5) == null ? ZoneId.systemDefault() : ZoneId.of(parts.group(5)));
      if (window.start.equals(window.end)) {
        throw new IllegalArgumentException(EXPECTED);
      }
      return window;
    } catch (DateTimeException impossibleTime) {
      throw new IllegalArgumentException(EXPECTED, impossibleTime);
    }
  }

  private static LocalTime time(String hour, String minute) {
    return (hour + minute).equals("2400")
        ? LocalTime.MIDNIGHT
        : LocalTime.of(Integer.parseInt(hour), Integer.parseInt(minute));
  }

  boolean contains(Instant moment) {
    LocalTime time = moment.atZone(zone).toLocalTime();
    return start.isBefore(end)
        ? !time.isBefore(start) && time.isBefore(end)
        : !time.isBefore(start) || time.isBefore(end);
  }

  /** How long it is from a moment until the window next opens. */
  Duration untilStart(Instant moment) {
    ZonedDateTime today = moment.atZone(zone).with(start);
    return Duration.between(
        moment, today.toInstant().isAfter(moment) ? today : today.plusDays(1).with(start));
  }

  @Override
  public String toString() {
    return start + "-" + end + " " + zone;
  }
}
