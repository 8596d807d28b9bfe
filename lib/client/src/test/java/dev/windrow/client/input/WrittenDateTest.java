package dev.windrow.client.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class WrittenDateTest {

  @Test
  void aZoneInBracketsCountsOnlyBesideItsOffset() {
    assertThat(
            WrittenDate.parse("2024-01-31T09:30+01:00[Europe/Zurich]").flatMap(WrittenDate::offset))
        .contains(ZoneOffset.ofHours(1));
    assertThat(WrittenDate.parse("2024-01-31T09:30Z[UTC]").flatMap(WrittenDate::offset))
        .contains(ZoneOffset.UTC);
    assertThat(WrittenDate.parse("2024-01-31T09:30[Europe/Zurich]")).isEmpty();
    assertThat(WrittenDate.parse("2024-01-31T09:30[Europe/Oslo]")).isEmpty();
  }
}
