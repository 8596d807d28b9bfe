package dev.windrow.cli.serve;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.output.BaseFileStats;
import dev.windrow.cli.output.DisplayText;
import dev.windrow.cli.output.PlanProgress;
import dev.windrow.embedded.HttpSettings;
import dev.windrow.server.HttpAccess;
import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Make a table of small files and cluster it through Kafka.")
public final class DemoCommand extends BaseCommand {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Keep the table in DIR/trips and the event log in DIR/kafka. Without it, both are"
              + " deleted.")
  @Nullable Path dir;

  @Option(
      names = "--serve",
      description = "Then keep running, with the console open, until Ctrl-C.")
  boolean serve;

  @Option(
      names = "--ingest",
      description = "Instead, let a topic of trips flow into a table that the services keep tidy.")
  boolean ingests;

  @CommandLine.Mixin HttpFlags http = new HttpFlags();

  @Override
  protected Map<String, String> flagSettings() {
    return http.settings();
  }

  @Override
  protected int run(Tables given) {
    Tables tables =
        serve && given.settings().get(HttpSettings.PORT).isEmpty()
            ? given.with(Map.of(HttpSettings.PORT.key(), "0"))
            : given;
    HttpAccess.requireGuarded(tables.settings());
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
    if (ingests) {
      return new DemoIngestion(tables, folder, out(), err()).run(serve) ? DONE : FAILED;
    }
    DemoTable demo = new DemoTable(tables, location.toString());
    err().println("Writing small files to " + DisplayText.printable(demo.table().location()));
    for (int commit = 1; commit <= DemoTable.COMMITS; commit++) {
      err().printf("  commit %d of %d: %s%n", commit, DemoTable.COMMITS, demo.commitSmallFiles());
    }
    BaseFileStats before = BaseFileStats.of(demo.table());
    DemoTable.Digest written = demo.digest();

    err()
        .println(
            "Starting Kafka, the timeline service, the planner, an executor and the committer");
    Pipeline pipeline =
        new Pipeline(
            tables,
            List.of(demo.table().location()),
            Optional.empty(),
            Optional.of(folder),
            Optional.empty());
    try (PlanProgress progress = new PlanProgress(err())) {
      if (serve) {
        Consumer<String> onIdle =
            address -> {
              report(demo, before, written);
              offerConsole(demo, address);
            };
        return pipeline.serve(progress, onIdle) ? DONE : FAILED;
      }
      if (!pipeline.runUntilIdle(progress)) {
        return FAILED;
      }
    }
    report(demo, before, written);
    return DONE;
  }

  /** Writes too few commits to trigger a plan, so that the user can ask for one in the console. */
  private void offerConsole(DemoTable demo, String address) {
    for (int commit = 0; commit < DemoTable.COMMITS / 2; commit++) {
      demo.commitSmallFiles();
    }
    out().println();
    say("Wrote more small files, to try \"Cluster now\" on.");
    say("The console is at " + address + " until Ctrl-C.");
    out().flush();
  }

  private void report(DemoTable demo, BaseFileStats before, DemoTable.Digest written) {
    out().println();
    BaseFileStats.printChange(before, BaseFileStats.of(demo.table()), out());
    DemoTable.Digest read = demo.digest();
    if (!read.equals(written)) {
      throw new WindrowException("The rows changed: %s before, %s after.".formatted(written, read));
    }
    out().println();
    say("All " + Numbers.count(read.rows(), "row") + " are there, each once and unchanged.");
  }
}
