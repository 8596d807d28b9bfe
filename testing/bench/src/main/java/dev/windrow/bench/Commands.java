package dev.windrow.bench;

import dev.windrow.interop.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The commands that the benchmark starts, and the timing of one from its start to its exit. */
final class Commands {
  private static final Duration DEADLINE = Duration.ofHours(1);
  private static final int SAMPLE_MILLIS = 20;

  private Commands() {}

  /** The project's launcher as a user runs it, less its look for changed sources. */
  static ProcessBuilder windrow(List<String> arguments) {
    ProcessBuilder command = new ProcessBuilder(Project.root().resolve("windrow").toString());
    command.command().addAll(arguments);
    command.environment().keySet().removeIf(name -> name.matches("JAVA_OPTS|(WINDROW|HOODIE)_.*"));
    command.environment().put("WINDROW_NO_BUILD", "1");
    return command;
  }

  static List<String> cluster(Path table, Map<String, String> settings) {
    return withSettings(List.of("cluster", table.toString()), settings);
  }

  static List<String> withSettings(List<String> arguments, Map<String, String> settings) {
    List<String> all = new ArrayList<>(arguments);
    settings.forEach((key, value) -> all.addAll(List.of("--set", key + "=" + value)));
    return all;
  }

  /** A main class of this module, in a JVM of its own. */
  static ProcessBuilder java(List<String> options, Class<?> main, String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.command().addAll(options);
    command.command().addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.command().addAll(List.of(arguments));
    return command;
  }

  static ProcessBuilder withHeap(String size, ProcessBuilder launcher) {
    launcher.environment().put("JAVA_OPTS", "-Xmx" + size);
    return launcher;
  }

  /** Puts a program such as {@code taskset} in front, which then becomes the command. */
  static ProcessBuilder under(List<String> program, ProcessBuilder command) {
    command.command().addAll(0, program);
    return command;
  }

  /**
   * Runs a command that has to succeed. No other child of this process may end meanwhile.
   *
   * @param output takes what it prints; its errors go to a file beside that
   */
  static Usage time(ProcessBuilder command, Path output) throws IOException, InterruptedException {
    Path errors = Path.of(output + ".errors");
    // What earlier steps wrote or deleted would otherwise reach the disk in this run's time.
    new ProcessBuilder("sync").start().waitFor();
    double cpuBefore = Machine.cpuSecondsOfEndedChildren();
    long start = System.nanoTime();
    Process process =
        command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
    try {
      long peak = 0;
      while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, Machine.peakBytes(process.pid()));
        if (Machine.secondsSince(start) > (double) DEADLINE.toSeconds()) {
          throw new IOException("A run hangs. See " + errors);
        }
      }
      double seconds = Machine.secondsSince(start);
      if (process.exitValue() != 0) {
        throw new IOException(
            "A run ended with status %d:%n%s"
                .formatted(process.exitValue(), Files.readString(errors)));
      }
      return new Usage(seconds, Machine.cpuSecondsOfEndedChildren() - cpuBefore, peak);
    } finally {
      process.destroyForcibly();
    }
  }
}
