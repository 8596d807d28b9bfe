package dev.windrow.table.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessKeysTest {
  @ParameterizedTest
  @CsvSource({
    "windrow.health.timeout, true, true",
    "windrow.health.metered.tables, true, true",
    "windrow.lake.roots, true, true",
    "windrow.health.interval, true, false",
    "windrow.lake.exclude, true, false",
    "windrow.topic.prefix, false, true",
    "windrow.lake.observe, false, false",
    "windrow.health.small.files, false, false"
  })
  void keyIsOfTheProcessOrOfItsStart(String key, boolean isNotPerTable, boolean isReadAtTheStart) {
    assertThat(ProcessKeys.isNotPerTable(key)).isEqualTo(isNotPerTable);
    assertThat(ProcessKeys.isReadAtTheStart(key)).isEqualTo(isReadAtTheStart);
  }
}
