package dev.windrow.bench;

import dev.windrow.interop.Hudi;
import dev.windrow.interop.HudiTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code windrow write} in a heap of 1 GB beside Hudi on Spark, one run each. */
enum Writes {
  BULK_INSERT("Bulk insert"),
  UPSERT("Upsert of 5%");

  private static final double LEAST_FACTOR = 3;
  private static final String CODEC = "hoodie.parquet.compression.codec=gzip";
  private static final String HIVE_STYLE = "hoodie.datasource.write.hive_style_partitioning=true";

  private final String label;

  Writes(String label) {
    this.label = label;
  }

  void run(Workshop shop) throws IOException, InterruptedException, SQLException {
    TripFiles input = new TripFiles(shop.fixture(Recipe.TRIP_FILES).folder());
    String expected =
        Rows.digestOfQuery(
            "select trip_id as key, 'city=' || city as path, * from (%s)"
                .formatted(this == UPSERT ? input.updatedRows() : input.allRows()));

    Path table = startingTable(shop);
    Usage own = byWindrow(shop, table, input);
    verify(shop, "Windrow in 1 GB", table, expected, own);

    table = startingTable(shop);
    Usage started;
    Usage rival;
    try (Hudi hudi = OnSpark.start()) {
      long start = System.nanoTime();
      long pid = ProcessHandle.current().children().findFirst().orElseThrow().pid();
      hudi.sql(List.of("select 1"));
      started = Machine.usageOf(pid, start);
      byHudi(new HudiTable(hudi, table, CODEC), input);
      rival = Machine.usageOf(pid, start);
    }
    verify(shop, "Hudi", table, expected, rival);

    double factor = rival.seconds() / own.seconds();
    shop.report()
        .target(
            label + " against Hudi: speed",
            "%s (%s without Spark's start)"
                .formatted(
                    Report.factor(factor),
                    Report.factor(rival.since(started).seconds() / own.seconds())),
            "at least " + Report.factor(LEAST_FACTOR),
            factor >= LEAST_FACTOR);
  }

  /** An upsert goes into a copy of Hudi's table, metadata table and all. */
  private Path startingTable(Workshop shop) throws IOException, InterruptedException, SQLException {
    Path table = shop.scratch("trips");
    if (this == UPSERT) {
      Folders.copyTable(shop.fixture(Recipe.TRIPS).folder(), table);
    }
    return table;
  }

  private Usage byWindrow(Workshop shop, Path table, TripFiles input)
      throws IOException, InterruptedException {
    List<String> write = new ArrayList<>(List.of("write", table.toString(), "--set", CODEC));
    if (this == UPSERT) {
      write.add(input.updates().toString());
    } else {
      Commands.time(
          Commands.windrow(
              List.of(
                  "create",
                  table.toString(),
                  "--like",
                  input.trips().get(0).toString(),
                  "--key",
                  "trip_id",
                  "--partition-by",
                  "city",
                  "--ordering",
                  "ts",
                  "--set",
                  HIVE_STYLE)),
          shop.scratch("create.log"));
      write.add("--op=bulk-insert");
      input.trips().forEach(file -> write.add(file.toString()));
    }
    return Commands.time(
        Commands.withHeap("1g", Commands.windrow(write)), shop.scratch("write.log"));
  }

  /** A table that Windrow creates has no metadata table, so Hudi is spared making one. */
  private void byHudi(HudiTable table, TripFiles input) throws IOException {
    if (this == UPSERT) {
      table.append(select(input.updates()), "hoodie.datasource.write.operation=upsert");
    } else {
      table.append(
          select(input.tripsFolder()),
          "hoodie.datasource.write.operation=bulk_insert",
          "hoodie.table.name=trips",
          "hoodie.datasource.write.recordkey.field=trip_id",
          "hoodie.datasource.write.partitionpath.field=city",
          "hoodie.datasource.write.precombine.field=ts",
          "hoodie.metadata.enable=false",
          HIVE_STYLE);
    }
  }

  private static String select(Path files) {
    return "select * from parquet.`%s`".formatted(files.toString().replace("`", "``"));
  }

  private void verify(Workshop shop, String by, Path table, String expected, Usage usage)
      throws IOException, SQLException {
    List<Path> files = LocalTables.liveFiles(table);
    String found =
        Rows.digestOfQuery(
            "select * exclude (_hoodie_commit_time, _hoodie_commit_seqno, _hoodie_file_name) from "
                + Rows.scan(files));
    if (!found.equals(expected)) {
      throw new IllegalStateException(
          "%s left %s in %s, and not %s.".formatted(by, found, table, expected));
    }
    shop.report().times(label, by, usage, Optional.empty(), Output.ofGzip(files));
    Folders.delete(table);
  }
}
