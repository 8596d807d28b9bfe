package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Long-running {@code windrow} commands that share a file of settings. Closing it kills them. */
final class WindrowProcesses implements AutoCloseable {
  record Running(Process process, Path output) {
    String log() throws IOException {
      return new String(Files.readAllBytes(output), UTF_8);
    }

    /** Sends a signal, such as {@code STOP}. */
    void signal(String name) throws IOException, InterruptedException {
      assertThat(
              new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                  .start()
                  .waitFor())
          .isZero();
    }

    void kill() {
      process.destroyForcibly().onExit().join();
    }

    void assertStopsCleanly() throws IOException, InterruptedException {
      process.destroy();
      assertThat(process.waitFor()).as(log()).isZero();
      assertThat(log()).doesNotContain("\tat ");
    }
  }

  private final Path logs;
  private final Path settings;
  private final List<Running> started = new ArrayList<>();

  WindrowProcesses(Path logs, Path settings) {
    this.logs = logs;
    this.settings = settings;
  }

  Running start(Object... arguments) throws IOException {
    Path log = logs.resolve(started.size() + "-" + arguments[0] + ".log");
    ProcessBuilder command =
        WindrowCli.command(arguments).redirectErrorStream(true).redirectOutput(log.toFile());
    command.command().addAll(List.of("--config", settings.toString()));
    command.environment().put("JAVA_OPTS", "-Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    started.add(new Running(command.start(), log));
    return started.get(started.size() - 1);
  }

  /** Fails if a process has ended by itself with an error. */
  void assertNoneFailed() throws IOException {
    for (Running running : started) {
      assertThat(
              running.process.isAlive()
                  || running.process.exitValue() > 2
                  || running.process.exitValue() == 0)
          .as("%s: %s", running.output, running.process.isAlive() ? "" : running.log())
          .isTrue();
    }
  }

  @Override
  public void close() {
    started.forEach(Running::kill);
  }
}
