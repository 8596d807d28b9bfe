package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder of tables that are linked copies of a few, and the process that serves it. */
record LakeFolder(Workshop shop, Path root) {
  static final Map<String, String> LICENCE =
      Map.of(
          "hoodie.write.lock.provider",
          "org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider");

  private static final int TABLES_PER_FOLDER = 50;

  /** Adds a copy of a table. Windrow changes no file in place, so all of them can be links. */
  Path add(Path template, int number) throws IOException {
    Path table = root.resolve("db%03d/t%05d".formatted(number / TABLES_PER_FOLDER, number));
    try (Stream<Path> walk = Files.walk(template)) {
      for (Path path : walk.toList()) {
        Path copy = table.resolve(template.relativize(path));
        if (Files.isDirectory(path)) {
          Files.createDirectories(copy);
        } else {
          Files.createLink(copy, path);
        }
      }
    }
    return table;
  }

  /** Starts all the services and a broker in one process with a heap of 1 GiB. */
  Process serve(Deployment deployment, Map<String, String> settings) throws IOException {
    List<String> run =
        List.of(
            "run",
            "--lake",
            root.toString(),
            "--port",
            "0",
            "--data-dir",
            shop.scratch("events").toString());
    ProcessBuilder command =
        Commands.windrow(Commands.withSettings(Commands.withSettings(run, LICENCE), settings));
    return deployment.launch(Commands.withHeap("1g", command), shop.scratch("run.log"));
  }

  /** The times at which a table's instant files with this ending were written, oldest first. */
  static List<Instant> writtenAt(Path table, String suffix) throws IOException {
    return Folders.list(table.resolve(".hoodie/timeline")).stream()
        .filter(
            file -> String.valueOf(file.getFileName()).matches("[\\d_]+" + Pattern.quote(suffix)))
        .map(file -> Instant.ofEpochMilli(file.toFile().lastModified()))
        .toList();
  }
}
