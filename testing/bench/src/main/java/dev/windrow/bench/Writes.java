package dev.windrow.bench;

import dev.windrow.interop.HudiTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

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
    new Duel(shop, label, this == UPSERT ? input.updatedRows() : input.allRows(), 1)
        .judge(
            () -> startingTable(shop),
            table -> byWindrow(shop, table, input),
            (hudi, table) -> byHudi(new HudiTable(hudi, table, CODEC), input),
            LEAST_FACTOR);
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
}
