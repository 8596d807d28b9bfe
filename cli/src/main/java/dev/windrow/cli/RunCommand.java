package dev.windrow.cli;

import dev.windrow.embedded.Preflight;
import dev.windrow.planner.Trigger;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run all four services in one process.")
final class RunCommand extends BaseCommand {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      arity = "1..*",
      required = true,
      description = "The tables to serve, as paths or Hadoop URIs.")
  List<String> locations = new ArrayList<>();

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "The broker. Without it, one starts in this process.")
  @Nullable String broker;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Where that broker keeps the event log. Without it, the log ends with the run.")
  @Nullable Path dataDir;

  @Option(
      names = "--until-idle",
      description = "Exit once every instant is published and nothing is due or pending.")
  boolean untilIdle;

  @Override
  int run(Tables tables) {
    if (broker != null && dataDir != null) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--data-dir is for the embedded broker, which --kafka replaces.");
    }
    List<String> given = locations.stream().map(tables::canonical).distinct().toList();
    List<String> servable =
        given.stream().filter(table -> isServable(tables, table, given.size())).toList();
    if (servable.isEmpty()) {
      return FAILED;
    }
    if (untilIdle) {
      return runUntilIdle(pipeline(tables, servable)) && servable.size() == given.size()
          ? DONE
          : FAILED;
    }
    Logging.showActivity();
    if (broker == null && dataDir == null) {
      LOG.warn("The event log ends with this process. Give --data-dir to keep it.");
    }
    // A table that was refused stays watched, and is served once it is mended.
    pipeline(tables, given).runUntilSignal();
    return DONE;
  }

  private Pipeline pipeline(Tables tables, List<String> served) {
    return new Pipeline(tables, served, Optional.ofNullable(broker), Optional.ofNullable(dataDir));
  }

  /** One broken table among several holds up no other. */
  private static boolean isServable(Tables tables, String location, int tableCount) {
    try {
      Preflight.requireForServices(tables.open(location));
      return true;
    } catch (WindrowException refusal) {
      if (tableCount == 1) {
        throw refusal;
      }
      LOG.error("{}", refusal.getMessage());
      return false;
    }
  }

  private boolean runUntilIdle(Pipeline pipeline) {
    Tables tables = pipeline.tables();
    Map<String, Optional<FileCensus>> before = new LinkedHashMap<>();
    pipeline.locations().forEach(table -> before.put(table, census(tables, table)));
    boolean succeeded;
    try (PlanProgress progress = new PlanProgress(err())) {
      succeeded = pipeline.runUntilIdle(progress);
    }
    before.forEach(
        (table, first) -> first.ifPresent(census -> summarise(tables, table, census, succeeded)));
    return succeeded;
  }

  private void summarise(Tables tables, String location, FileCensus before, boolean allSucceeded) {
    Optional<FileCensus> after = census(tables, location);
    if (after.filter(census -> !census.equals(before)).isPresent()) {
      out().println(Text.printable(location));
      FileCensus.printChange(before, after.orElseThrow(), out());
    } else if (allSucceeded) {
      Table table = tables.open(location);
      Trigger trigger = Trigger.of(table, table.readTimeline());
      String why = trigger.isDue() ? "no rewrite would gain anything" : trigger.reason();
      out().println(Text.printable("Nothing to do for %s: %s.".formatted(location, why)));
    }
  }

  /** Nothing for a table that cannot be listed, of which the services will say why. */
  private static Optional<FileCensus> census(Tables tables, String location) {
    try {
      return Optional.of(FileCensus.of(tables.open(location)));
    } catch (WindrowException unreadable) {
      return Optional.empty();
    }
  }
}
