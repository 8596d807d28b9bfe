package dev.windrow.table.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.timeline.InstantTime;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class WriteTokensTest {
  @Test
  void aTokenHasPlainDigitsInEveryLocale() {
    Locale usual = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-u-nu-arab"));
    try {
      assertThat(WriteTokens.unique(7, new InstantTime("20240131093000123")))
          .isEqualTo("7-20240131-93000123");
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, usual);
    }
  }
}
