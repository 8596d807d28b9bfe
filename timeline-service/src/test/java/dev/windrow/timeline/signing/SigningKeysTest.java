package dev.windrow.timeline.signing;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SigningKeysTest {
  private static final String KEY = "c0ffee42".repeat(8);

  @TempDir Path folder;

  private static SigningKeys keysIn(Object file) {
    return SigningKeys.of(Settings.of(Map.of(SigningKeys.FILES.key(), file.toString())));
  }

  private Path fileOf(byte[] content) throws IOException {
    return Files.write(Files.createTempFile(folder, "audit", ".key"), content);
  }

  @Test
  void fileGivesTheSameKeyHoweverItIsSavedAndNeverShowsIt() throws IOException {
    String shown = keysIn(fileOf(KEY.getBytes(UTF_8))).toString();
    assertThat(shown).containsPattern("key [0-9a-f]{16}]").doesNotContain("c0ffee");
    for (byte[] saved :
        List.of(
            ("\uFEFF" + KEY + "\r\n").getBytes(UTF_8),
            (KEY.toUpperCase(Locale.ROOT) + "\n\n").getBytes(UTF_8),
            (KEY + "\r\n").getBytes(UTF_16))) {
      assertThat(keysIn(fileOf(saved))).hasToString(shown);
    }
  }

  @Test
  void badFileIsRefusedByNameAndCauseWithoutItsContent() throws IOException {
    Map<Path, String> causes =
        Map.of(
            folder.resolve("absent"),
            "no such file",
            folder,
            "not a regular file",
            fileOf(new byte[0]),
            "has 0 hex digits",
            fileOf(KEY.substring(0, 32).getBytes(UTF_8)),
            "has 32 hex digits",
            fileOf((KEY + "0").getBytes(UTF_8)),
            "has 65 hex digits",
            fileOf((KEY + "\n" + KEY).getBytes(UTF_8)),
            "one line of hex digits",
            fileOf(KEY.repeat(65).getBytes(UTF_8)),
            "past the limit",
            fileOf(new byte[] {'c', '0', 'f', 'f', 'e', 'e', -1, 0}),
            "key file");
    causes.forEach(
        (file, cause) ->
            assertThatThrownBy(() -> keysIn(file))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll(file.toString(), cause, "openssl rand")
                .hasMessageNotContaining("c0ffee"));
  }

  @Test
  void keyGivenInPlaceOfItsFileIsNotQuoted() {
    assertThatThrownBy(() -> keysIn(KEY))
        .hasMessageContaining("must name the key's file")
        .hasMessageNotContaining("c0ffee");
  }
}
