package dev.windrow.table.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Setting<Long> SIZE = Setting.bytes("hoodie.size", "1KiB", "");
  private static final Setting<Duration> WAIT = Setting.duration("windrow.plan.wait", "1s", "");
  private static final SettingCatalog CATALOG =
      new SettingCatalog(List.of(SIZE, WAIT), List.of("windrow.kafka."));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"5368709120, 5368709120", "300MiB, 314572800", "1.5 gb, 1610612736", "' 2k ', 2048"})
  void sizesAreLongsWithOrWithoutUnits(String text, long bytes) {
    assertThat(Settings.of(Map.of(SIZE.key(), text)).get(SIZE)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "1,000", "lots", "", "99999999999999999999"})
  void badValueNamesSourceKeyAndValue(String text) {
    assertThatThrownBy(() -> CATALOG.check(Map.of(SIZE.key(), text), "my.properties"))
        .hasMessageContainingAll("my.properties", SIZE.key(), "'" + text + "'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "windrow.plan.wiat",
        "windrow.table.db.trips.windrow.plan.wiat",
        "Windrow.plan.wait"
      })
  void misspeltKeyGetsASuggestion(String key) {
    assertThatThrownBy(() -> CATALOG.check(Map.of(key, "1s"), "--set"))
        .hasMessageEndingWith("Did you mean windrow.plan.wait?");
  }

  @Test
  void writersKeysAndClientKeysPass() {
    assertThatCode(
            () -> CATALOG.check(Map.of("hoodie.other", "x", "windrow.kafka.any", "x"), "--set"))
        .doesNotThrowAnyException();
  }

  @Test
  void tablesOwnSettingWinsExceptOverAFlag() {
    Settings settings =
        Settings.of(Map.of(SIZE.key(), "1", "windrow.table.trips.hoodie.size", "2"));

    assertThat(settings.forTable("trips").get(SIZE)).isEqualTo(2);
    assertThat(settings.forTable("other").get(SIZE)).isEqualTo(1);
    assertThat(settings.pinning(Map.of(SIZE.key(), "3")).forTable("trips").get(SIZE)).isEqualTo(3);
  }

  @Test
  void environmentNamesKeysInCapitals() {
    assertThat(
            CATALOG.fromEnvironment(
                Map.of(
                    "HOODIE_SIZE", "1", "WINDROW_KAFKA_SASL_MECHANISM", "PLAIN", "PATH", "/bin")))
        .isEqualTo(Map.of("hoodie.size", "1", "windrow.kafka.sasl.mechanism", "PLAIN"));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, false",
    "UTF-8, true",
    "UTF-16LE, true",
    "UTF-16BE, true",
    "ISO-8859-1, false"
  })
  void fileReadsTheSameHoweverItWasSaved(String charset, boolean hasMark) throws IOException {
    String text = (hasMark ? "\uFEFF" : "") + "a = Zürich  \r\n\r\n# note\r\nb two\r\n";
    Path file =
        Files.write(folder.resolve("f"), text.getBytes(java.nio.charset.Charset.forName(charset)));

    assertThat(SettingsFile.read(file)).isEqualTo(Map.of("a", "Zürich", "b", "two"));
  }

  @Test
  void includesAreFollowedAndALoopIsNamed() throws IOException {
    Files.writeString(folder.resolve("base"), "a=1\nb=1\n");
    Path file = Files.writeString(folder.resolve("job"), "include=base\nb=2\n");
    Path loop = Files.writeString(folder.resolve("loop"), "include=loop\n");

    assertThat(SettingsFile.read(file)).isEqualTo(Map.of("a", "1", "b", "2"));
    assertThatThrownBy(() -> SettingsFile.read(loop)).hasMessageContaining("include itself");
  }
}
