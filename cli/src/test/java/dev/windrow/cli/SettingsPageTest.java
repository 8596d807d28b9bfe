package dev.windrow.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.embedded.AllSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  private static final Path PAGE =
      Path.of(System.getProperty("windrow.root"), "docs", "settings.md");
  private static final String HEADER = "| Setting | Default | Meaning |\n| --- | --- | --- |\n";

  /** Run with {@code -Dwindrow.update.docs} to write the table instead. */
  @Test
  void pageEndsWithEverySettingAsDeclared() throws IOException {
    String table =
        AllSettings.DECLARED.stream()
            .map(
                setting ->
                    "| `%s` | %s | %s |\n"
                        .formatted(
                            setting.key(),
                            setting.defaultText().isEmpty()
                                ? ""
                                : "`" + setting.defaultText() + "`",
                            setting.help()))
            .collect(joining("", HEADER, ""));
    if (System.getProperty("windrow.update.docs") != null) {
      String page = Files.readString(PAGE);
      Files.writeString(PAGE, page.substring(0, page.indexOf(HEADER)) + table);
    }

    assertThat(Files.readString(PAGE)).endsWith(table);
  }
}
