package dev.windrow.cli.serve;

import dev.windrow.cli.output.BaseFileStats;
import dev.windrow.cli.output.PlanProgress;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.InlineServices;
import dev.windrow.ingest.IngestJob;
import dev.windrow.ingest.IngestSettings;
import dev.windrow.server.DemoTopic;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.table.Numbers;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** The demo of a topic of JSON trips, a few of them bad, that flows into a table. */
final class DemoIngestion {
  private static final String TOPIC = "trips";
  private static final int TRIPS = 120_000;
  private static final int BAD_EVERY = 10_000;
  private static final int TRIPS_PER_SECOND = 1_000;

  /** Commits far smaller than anyone would want, so that the services have work at once. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          IngestSettings.COMMIT_ROWS.key(),
          "15000",
          IngestSettings.COMMIT_INTERVAL.key(),
          "5s",
          "windrow.services",
          "cluster,clean,archive");

  private final Tables tables;
  private final Path folder;
  private final PrintWriter out;
  private final PrintWriter err;
  private final SplittableRandom random = new SplittableRandom(1);
  private long sent;

  DemoIngestion(Tables given, Path folder, PrintWriter out, PrintWriter err) {
    Map<String, String> defaults = new HashMap<>(SETTINGS);
    defaults.keySet().removeIf(key -> given.settings().given(key).isPresent());
    this.tables = given.with(defaults);
    this.folder = folder;
    this.out = out;
    this.err = err;
  }

  /**
   * Returns whether all went well.
   *
   * @param serves whether trips keep coming, with the console open, until a signal
   */
  boolean run(boolean serves) {
    Table table =
        TableCreator.create(
            tables.with(DemoTable.LAYOUT),
            folder.resolve(TOPIC).toString(),
            TableSpec.of(DemoTable.SCHEMA).partitionBy("city"));
    err.println("Starting Kafka, an ingest worker and the four services");
    try (EmbeddedBroker broker = EmbeddedBroker.start(Optional.of(folder), 0);
        PlanProgress progress = new PlanProgress(err)) {
      IngestJob job =
          new IngestJob(
              tables, table.location(), TOPIC, broker.address(), !serves, new InlineServices());
      Pipeline pipeline =
          new Pipeline(
              tables,
              List.of(table.location()),
              Optional.of(broker.address()),
              Optional.empty(),
              Optional.of(
                  new Pipeline.Ingestion(job, totals -> out.printf("%n%s%n", totals.describe()))));
      try (DemoTopic topic = new DemoTopic(broker, tables.settings(), TOPIC)) {
        if (serves) {
          try (Platform.Repetition flow =
              tables
                  .platform()
                  .repeat(Duration.ofSeconds(1), () -> topic.send(trips(TRIPS_PER_SECOND)))) {
            return pipeline.serve(progress, this::offerConsole);
          }
        }
        err.println("Sending " + Numbers.count(TRIPS, "trip") + " to the topic " + TOPIC);
        topic.send(trips(TRIPS));
      }
      if (!pipeline.runUntilIdle(progress)) {
        return false;
      }
    }
    report(table);
    return true;
  }

  private Stream<String> trips(int count) {
    return Stream.generate(this::nextTrip).limit(count);
  }

  private String nextTrip() {
    String json = DemoTable.trip(random, sent++).toString();
    return sent % BAD_EVERY == 0 ? json.substring(0, json.length() / 2) : json;
  }

  private void offerConsole(String address) {
    out.printf("%n%s a second flow into the table.%n", Numbers.count(TRIPS_PER_SECOND, "trip"));
    out.println("The console is at " + address + " until Ctrl-C.");
    out.flush();
  }

  private void report(Table table) {
    BitSet numbers = new BitSet();
    LongAdder rows = new LongAdder();
    new TableClient(tables, table.location(), new InlineServices())
        .read(Query.snapshot())
        .forEach(
            row -> {
              numbers.set(((Number) row.get("ts")).intValue());
              rows.increment();
            });
    long good = TRIPS - TRIPS / BAD_EVERY;
    if (rows.sum() != good || numbers.cardinality() != good) {
      throw new WindrowException(
          "The table has %d rows of %d trips, but %d were good."
              .formatted(rows.sum(), numbers.cardinality(), good));
    }
    out.printf(
        "All %s are there, each once, in %s.%n",
        Numbers.count(good, "good trip"), Numbers.count(BaseFileStats.of(table).files(), "file"));
  }
}
