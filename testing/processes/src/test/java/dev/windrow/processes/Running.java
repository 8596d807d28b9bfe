package dev.windrow.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process of the {@code windrow} command, and everything it has printed. */
record Running(Process process, Path output) {
  String log() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }

  /** Fails at once, with the log, if the process ends without these words. */
  Running awaitLog(String words) throws IOException {
    String what = output.getFileName() + " logs " + words;
    Waiting.until(what, () -> !process.isAlive() || log().contains(words));
    assertThat(log()).as("%s before it ends", what).contains(words);
    return this;
  }

  /** Sends a signal, such as {@code STOP}. */
  void signal(String name) throws Exception {
    assertThat(
            new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }

  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  /** Sends SIGTERM to a process that must still be running. */
  void assertStopsCleanly() throws Exception {
    assertThat(process.isAlive()).as(log()).isTrue();
    process.destroy();
    assertThat(process.waitFor()).as(log()).isZero();
    assertThat(log()).doesNotContain("\tat ");
  }

  /** Waits for the end, and gives the log. */
  String assertExitsWith(int status) throws Exception {
    assertThat(process.waitFor()).as(log()).isEqualTo(status);
    return log();
  }
}
