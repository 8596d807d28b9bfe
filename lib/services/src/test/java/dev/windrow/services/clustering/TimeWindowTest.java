package dev.windrow.services.clustering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeWindowTest {
  @ParameterizedTest
  @CsvSource({
    "22:00-06:00 UTC, 22:00, true",
    "22:00-06:00 UTC, 05:59, true",
    "22:00-06:00 UTC, 06:00, false",
    "9:00 - 17:00 UTC, 12:00, true",
    "9:00 - 17:00 UTC, 08:59, false",
    "20:00-24:00 Asia/Tokyo, 14:59, true",
    "20:00-24:00 Asia/Tokyo, 15:00, false"
  })
  void includesItsStartAndMayCrossMidnight(String window, String utcTime, boolean isInside) {
    assertThat(TimeWindow.parse(window).contains(Instant.parse("2024-01-01T" + utcTime + ":00Z")))
        .isEqualTo(isInside);
  }

  @ParameterizedTest
  @ValueSource(strings = {"night", "25:00-06:00", "06:00-06:00", "01:00-02:00 Mars/Olympus"})
  void nonsenseIsRefused(String window) {
    assertThatThrownBy(() -> TimeWindow.parse(window)).isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @CsvSource({"21:30, PT30M", "22:00, PT24H", "23:00, PT23H"})
  void opensNextTodayOrTomorrow(String time, Duration wait) {
    assertThat(
            TimeWindow.parse("22:00-22:05 UTC")
                .untilStart(Instant.parse("2024-01-01T" + time + ":00Z")))
        .isEqualTo(wait);
  }
}
