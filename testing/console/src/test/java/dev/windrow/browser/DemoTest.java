package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** Its desktop screenshot is the picture in the docs. */
@Tag("thorough")
@EnabledIf("dev.windrow.browser.Browser#isInstalled")
class DemoTest {
  @Test
  void demoLeavesTheConsoleOpenUntilASignal(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("windrow.root"), "windrow").toString(),
                "demo",
                "--serve")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    command.environment().put("WINDROW_NO_BUILD", "1");
    Process demo = command.start();
    try (Browser browser = new Browser()) {
      String address =
          soon()
              .atMost(Duration.ofMinutes(3))
              .until(
                  () ->
                      Pattern.compile("http://127\\.0\\.0\\.1:\\d+(?= until)")
                          .matcher(Files.readString(log))
                          .results()
                          .map(MatchResult::group)
                          .findFirst(),
                  Optional::isPresent)
              .orElseThrow();
      browser.open(address);
      browser.see("#figures", "In 2 commits");
      browser.see("#sizes", "Before: 48 files");
      browser.see("#sizes", "After: 3 files");
      browser.see("#history", "7 of 7");
      browser.see("#preview", "city=austin");
      browser.photograph("demo");
      browser.press("Cluster now");
      browser.see(".plan[data-state=completed]", "an operator asked for it");

      demo.destroy();

      assertThat(demo.waitFor()).isZero();
      assertThat(Files.readString(log)).contains("each once and unchanged");
      browser.see("#connection", "No answer from the service");
    } finally {
      demo.destroyForcibly();
    }
  }
}
