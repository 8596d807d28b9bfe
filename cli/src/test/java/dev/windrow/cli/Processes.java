package dev.windrow.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Windrow commands as processes of their own, all ended when the test is. */
final class Processes implements AutoCloseable {
  private final Path logs;
  private final Map<Process, Path> started = new LinkedHashMap<>();

  Processes(Path logs) {
    this.logs = logs;
  }

  Process start(List<String> common, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Windrow.class.getName()));
    command.addAll(List.of(arguments));
    command.addAll(common);
    Path log = logs.resolve(arguments[0] + "-" + started.size() + ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    started.put(process, log);
    return process;
  }

  String logOf(Process process) {
    try {
      return Files.readString(started.get(process));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    started.keySet().forEach(process -> process.destroyForcibly().onExit().join());
  }
}
