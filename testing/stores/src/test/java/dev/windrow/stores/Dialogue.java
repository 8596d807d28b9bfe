package dev.windrow.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A process that answers each line of its input with one line, and ends with its input. */
final class Dialogue {
  private final BufferedReader answers;
  private final PrintWriter commands;
  private final Path log;

  /** It runs in a folder of this name below {@code target}, which gets its log too. */
  Dialogue(ProcessBuilder command, String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", name)).toAbsolutePath();
    log = folder.resolve("log");
    Process process = command.directory(folder.toFile()).redirectError(log.toFile()).start();
    answers = process.inputReader(UTF_8);
    commands = new PrintWriter(process.outputWriter(UTF_8), true);
  }

  synchronized String ask(String line) throws IOException {
    commands.println(line);
    return requireNonNull(answers.readLine(), "The process ended. See " + log);
  }

  /** Has {@link HudiLocks} take or release the lock that these settings choose. */
  boolean askHudi(String verb, Map<String, String> settings) throws IOException {
    return Boolean.parseBoolean(
        ask(
            verb
                + new TreeMap<>(settings)
                    .entrySet().stream().map(" %s"::formatted).collect(Collectors.joining())));
  }
}
