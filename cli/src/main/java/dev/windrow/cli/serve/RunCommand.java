package dev.windrow.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.LakePatterns;
import dev.windrow.cli.output.BaseFileStats;
import dev.windrow.cli.output.Logging;
import dev.windrow.cli.output.PlanProgress;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.Timeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run all four services in one process.")
public final class RunCommand extends BaseCommand {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      arity = "1..*",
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

  @CommandLine.Mixin HttpFlags http = new HttpFlags();

  @CommandLine.Mixin LakeFlags lakes = new LakeFlags();
  @CommandLine.Mixin LakePatterns patterns = new LakePatterns();

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description = "Also ingest this Kafka topic into the table.")
  @Nullable String topic;

  @CommandLine.Mixin IngestFlags ingest = new IngestFlags();

  private Optional<Pipeline.Ingestion> ingestion = Optional.empty();
  private volatile boolean hasRefusal;

  @Override
  protected Map<String, String> flagSettings() {
    return lakes.settingsWith(
        List.of(http.settings(), patterns.settings(), ingest.settings(Map.of())));
  }

  @Override
  protected boolean takesUpChangedFiles() {
    return true;
  }

  @Override
  protected int run(Tables given) {
    Tables tables = given.serving(locations);
    if (broker != null && dataDir != null) {
      throw misuse("--data-dir is for the embedded broker, which --kafka replaces.");
    }
    if (untilIdle && locations.isEmpty() && tables.settings().get(LakeSettings.ROOTS).isEmpty()) {
      throw misuse("--until-idle needs --table or --lake.");
    }
    HttpFlags.checkWatching(this, tables.settings(), locations);
    LakeFlags.check(tables);
    if (topic != null || ingest.isGiven()) {
      ingestion = Optional.of(prepareIngestion(tables));
    }
    LakeSurvey survey =
        untilIdle ? LakeSurvey.of(tables, locations) : LakeSurvey.ofNamed(locations);
    survey.summary().ifPresent(this::say);
    if (untilIdle && survey.served().isEmpty()) {
      return survey.isComplete() ? DONE : FAILED;
    }
    try (TableStartupChecks checks = new TableStartupChecks(tables, survey.served())) {
      boolean succeeded = untilIdle ? runUntilIdle(tables, checks) : runUntilSignal(tables, checks);
      return succeeded && survey.isComplete() ? DONE : FAILED;
    }
  }

  private Pipeline.Ingestion prepareIngestion(Tables tables) {
    if (topic == null || broker == null || locations.size() != 1) {
      throw misuse("Ingestion needs --topic, --kafka and exactly one --table.");
    }
    IngestFlags.checkTopic(this, topic);
    return new Pipeline.Ingestion(
        ingest.prepare(tables, locations.get(0), topic, broker, untilIdle),
        totals -> say(totals.describe()));
  }

  /** A refused table stays watched, and is served once its problem is fixed. */
  private boolean runUntilSignal(Tables tables, TableStartupChecks checks) {
    List<String> given = checks.locations();
    if (!locations.isEmpty() && !checks.anyPasses(given, table -> openAndWarn(tables, table))) {
      return false;
    }
    Logging.showActivity();
    if (broker == null && dataDir == null) {
      LOG.warn("The event log ends with this process. Give --data-dir to keep it.");
    }
    pipeline(tables, given).runUntilSignal();
    return true;
  }

  private Pipeline pipeline(Tables tables, List<String> served) {
    return new Pipeline(
        tables, served, Optional.ofNullable(broker), Optional.ofNullable(dataDir), ingestion);
  }

  private Table openAndWarn(Tables tables, String location) {
    Table table = tables.open(location);
    if (ServingMode.of(table).isObserved()) {
      return table;
    }
    Stream<String> reasons =
        Preflight.refusedServices(table).values().stream().map(Throwable::getMessage);
    for (String reason : reasons.distinct().toList()) {
      hasRefusal = true;
      LOG.warn("{} The table's other services go on.", reason);
    }
    return table;
  }

  private boolean runUntilIdle(Tables tables, TableStartupChecks checks) {
    Map<String, Optional<BaseFileStats>> before =
        checks.checkAll(
            checks.locations(), table -> statsOf(tables, openAndWarn(tables, table).location()));
    if (before.isEmpty()) {
      return false;
    }
    Map<String, Timeline> timelines =
        checks.checkAll(List.copyOf(before.keySet()), table -> tables.open(table).readTimeline());
    Pipeline pipeline = pipeline(tables, List.copyOf(before.keySet()));
    boolean succeeded;
    try (PlanProgress progress = new PlanProgress(err())) {
      succeeded = pipeline.runUntilIdle(progress);
    }
    Map<String, Optional<BaseFileStats>> after =
        checks.checkAll(pipeline.locations(), table -> statsOf(tables, table));
    Map<String, List<String>> housekeeping =
        checks.checkAll(
            List.copyOf(timelines.keySet()),
            table ->
                HousekeepingSummary.between(
                    requireNonNull(timelines.get(table)), tables.open(table)));
    before.forEach(
        (table, first) -> {
          List<String> lines = housekeeping.getOrDefault(table, List.of());
          Optional<BaseFileStats> last = after.getOrDefault(table, Optional.empty());
          if (first.isPresent() && last.isPresent() && !last.equals(first)) {
            say(table);
            BaseFileStats.printChange(first.get(), last.get(), out());
          } else if (first.isPresent() && succeeded && lines.isEmpty()) {
            say("Nothing to do for %s: %s.".formatted(table, whyIdle(tables.open(table))));
          }
          lines.forEach(this::say);
        });
    return succeeded && !hasRefusal && !checks.hasLeftOut();
  }

  private static String whyIdle(Table table) {
    TriggerDecision trigger =
        Clustering.kindFor(table).newTrigger().evaluate(table, table.readTimeline());
    String why = trigger.isDue() ? "no rewrite would gain anything" : trigger.reason();
    if (table.properties().isMergeOnRead()) {
      TriggerDecision compaction =
          new Compaction().newTrigger().evaluate(table, table.readTimeline());
      why += "; " + (compaction.isDue() ? "no slice to compact" : compaction.reason());
    }
    return why;
  }

  /** Returns empty if the table cannot be listed. The services then report the reason. */
  private static Optional<BaseFileStats> statsOf(Tables tables, String location) {
    try {
      return Optional.of(BaseFileStats.of(tables.open(location)));
    } catch (WindrowException unreadable) {
      return Optional.empty();
    }
  }
}
