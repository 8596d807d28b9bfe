package dev.windrow.cli;

import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Make a table of small files and cluster it through Kafka.")
final class DemoCommand extends BaseCommand {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Keep the table in DIR/trips and the event log in DIR/kafka. Without it, both are"
              + " deleted.")
  @Nullable Path dir;

  @Override
  int run(Tables tables) {
    if (dir != null) {
      return runIn(dir, tables);
    }
    Path scratch;
    try {
      scratch = Files.createTempDirectory("windrow-demo");
    } catch (IOException failure) {
      throw new StorageException("create", "a temporary folder", failure);
    }
    try {
      return runIn(scratch, tables);
    } finally {
      new LocalStorage(scratch).deleteTree("");
    }
  }

  private int runIn(Path folder, Tables tables) {
    Path location = folder.resolve("trips");
    if (Files.exists(location)) {
      throw new WindrowException(location + " exists already. Choose another --dir.");
    }
    DemoTable demo = new DemoTable(tables, location.toString());
    err().println("Writing small files to " + Text.printable(demo.table().location()));
    for (int commit = 1; commit <= DemoTable.COMMITS; commit++) {
      err().printf("  commit %d of %d: %s%n", commit, DemoTable.COMMITS, demo.commitSmallFiles());
    }
    FileCensus before = FileCensus.of(demo.table());
    DemoTable.Digest written = demo.digest();

    err()
        .println(
            "Starting Kafka, the timeline service, the planner, an executor and the committer");
    Pipeline pipeline =
        new Pipeline(
            tables, List.of(demo.table().location()), Optional.empty(), Optional.of(folder));
    try (PlanProgress progress = new PlanProgress(err())) {
      if (!pipeline.runUntilIdle(progress)) {
        return FAILED;
      }
    }

    out().println();
    FileCensus.printChange(before, FileCensus.of(demo.table()), out());
    DemoTable.Digest read = demo.digest();
    if (!read.equals(written)) {
      throw new WindrowException("The rows changed: %s before, %s after.".formatted(written, read));
    }
    out()
        .printf(
            "%nAll %s are there, each once and unchanged.%n", Numbers.count(read.rows(), "row"));
    return DONE;
  }
}
