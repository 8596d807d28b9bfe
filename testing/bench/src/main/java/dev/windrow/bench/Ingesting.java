package dev.windrow.bench;

import dev.windrow.interop.Hudi;
import dev.windrow.interop.HudiTable;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.table.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * {@code windrow ingest} in a heap of 1 GiB beside Hudi's bulk insert from Spark's Kafka source.
 * The broker runs in this process, on the same cores.
 */
final class Ingesting {
  private static final int RECORDS = 4_000_000;
  private static final double LEAST_FACTOR = 3;
  private static final String TOPIC = "clicks";
  private static final String CODEC = "hoodie.parquet.compression.codec=gzip";

  private final Workshop shop;
  private final int records;
  private final String digest;

  private Ingesting(Workshop shop, int records, String digest) {
    this.shop = shop;
    this.records = records;
    this.digest = digest;
  }

  static void run(Workshop shop) throws Exception {
    Path log = shop.scratch("topics");
    try (EmbeddedBroker broker = EmbeddedBroker.start(Optional.of(log), 0);
        ClickTopic topic = new ClickTopic(broker.address(), TOPIC)) {
      int records = shop.scaled(RECORDS);
      Ingesting part = new Ingesting(shop, records, topic.fill(records));
      part.byHudi(broker.address(), part.byWindrow(topic));
      IngestDelay.run(shop, broker.address());
    }
    Folders.delete(log);
  }

  private Usage byWindrow(ClickTopic topic) throws Exception {
    List<Usage> runs = new ArrayList<>();
    long bytes = 0;
    while (runs.size() < Workshop.RUNS) {
      Path table = shop.scratch(TOPIC);
      runs.add(
          Commands.time(
              topic.ingestInto(table, "--until-idle", "--set", CODEC), shop.scratch("ingest.log")));
      bytes = verify(table);
    }
    report("Windrow in 1 GiB", Usage.median(runs), bytes);
    return Usage.median(runs);
  }

  /** Hudi makes one commit and no metadata table, and its time leaves out the JVM's exit. */
  private void byHudi(String broker, Usage own) throws Exception {
    Path table = shop.scratch(TOPIC);
    Usage start;
    Usage whole;
    try (Hudi hudi = OnSpark.start()) {
      long begun = System.nanoTime();
      long pid = ProcessHandle.current().children().findFirst().orElseThrow().pid();
      hudi.sql(List.of("select 1"));
      start = Machine.usageOf(pid, begun);
      hudi.sql(
          List.of(
              "create global temporary view topic using kafka options (`kafka.bootstrap.servers` '%s', subscribe '%s')"
                  .formatted(broker, TOPIC)));
      new HudiTable(hudi, table, CODEC)
          .append(
              "select click.* from (select from_json(cast(value as string), '%s') as click from global_temp.topic)"
                  .formatted(ClickTopic.COLUMNS),
              "hoodie.datasource.write.operation=bulk_insert",
              "hoodie.table.name=" + TOPIC,
              "hoodie.metadata.enable=false");
      whole = Machine.usageOf(pid, begun);
    }
    report("Hudi on Spark", whole, verify(table));
    double factor = whole.seconds() / own.seconds();
    shop.report()
        .target(
            "Ingesting JSON against Hudi: speed",
            "%s (%s without Spark's start)"
                .formatted(
                    Report.factor(factor),
                    Report.factor(whole.since(start).seconds() / own.seconds())),
            "at least %s, aim 10× and 200,000 records a second"
                .formatted(Report.factor(LEAST_FACTOR)),
            factor >= LEAST_FACTOR);
  }

  /** Checks that a table has the topic's rows, deletes it, and returns the size that it had. */
  private long verify(Path table) throws IOException, SQLException {
    List<Path> files = LocalTables.liveFiles(table);
    String found = ClickTopic.digest(files);
    if (!found.equals(digest)) {
      throw new IllegalStateException("%s has %s, and not %s.".formatted(table, found, digest));
    }
    long bytes = Output.of(files, "gzip").bytes();
    Folders.delete(table);
    return bytes;
  }

  private void report(String by, Usage usage, long bytes) {
    shop.report()
        .add(
            Report.Section.INGEST,
            by,
            Report.seconds(usage.seconds()),
            Report.seconds(usage.cpuSeconds()),
            Numbers.grouped(Math.round(records / usage.seconds())),
            Report.size(usage.peakBytes()),
            Report.size(bytes));
  }
}
