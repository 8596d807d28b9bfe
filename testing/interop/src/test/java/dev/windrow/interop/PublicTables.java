package dev.windrow.interop;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The tables that other projects published. Tests that need them are skipped without them. */
final class PublicTables {
  private static final String ROWS = ".rows.jsonl";

  private PublicTables() {}

  /** The names of the tables of one type that have rows. */
  static List<String> withRows(String type) throws IOException {
    try (Stream<Path> files = Files.list(folder())) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.startsWith(type + "_") && name.endsWith(ROWS))
          .map(name -> name.substring(0, name.length() - ROWS.length()))
          .sorted()
          .toList();
    }
  }

  static TableFiles unzip(String name, Path target) throws IOException {
    return TableFiles.unzip(folder().resolve(name + ".zip"), target);
  }

  static int rowCount(String name) throws IOException {
    return Files.readAllLines(folder().resolve(name + ROWS)).size();
  }

  private static Path folder() {
    assumeTrue(Files.isDirectory(Project.publicTables()), "no tables in " + Project.publicTables());
    return Project.publicTables();
  }
}
