package dev.windrow.browser;

import static dev.windrow.browser.Site.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
@NeedsBrowser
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
    Browser browser = Browser.shared();
    try {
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
      browser.click(".rows a", "trips");
      browser.see("#figures", "In 2 commits");
      browser.see("#sizes", "Before: 48 files");
      browser.see("#sizes", "After: 3 files");
      browser.see("#history", "7 of 7");
      browser.see("#preview", "city=austin");
      browser.photograph("demo");
      browser.press("Cluster now");
      browser.see(".plan[data-state=completed]", "an operator asked for it");

      signal(demo, "STOP");
      browser.see("#outages", "did not answer within 8 s");
      signal(demo, "CONT");
      browser.see("#connection", "Live");

      demo.destroy();

      assertThat(demo.waitFor()).isZero();
      assertThat(Files.readString(log)).contains("each once and unchanged");
      browser.see("#connection", "No answer from the service");
    } finally {
      demo.destroyForcibly();
    }
  }

  private static void signal(Process process, String name)
      throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid()))
                .start()
                .waitFor())
        .isZero();
  }
}
