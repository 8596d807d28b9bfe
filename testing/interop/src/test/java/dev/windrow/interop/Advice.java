package dev.windrow.interop;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The writer settings that {@code windrow doctor} prints, as an operator would paste them. */
final class Advice {
  private Advice() {}

  static List<String> lines(Path table, String... flags) throws IOException, InterruptedException {
    Object[] arguments = Stream.concat(Stream.of("doctor", table), Stream.of(flags)).toArray();
    return WindrowCli.succeed(arguments)
        .output()
        .lines()
        .filter(line -> line.matches(" +hoodie\\.\\S+=.*"))
        .map(String::strip)
        .toList();
  }
}
