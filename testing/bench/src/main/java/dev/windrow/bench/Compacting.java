package dev.windrow.bench;

import dev.windrow.interop.Hudi;
import dev.windrow.interop.HudiTable;
import dev.windrow.table.Table;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * {@code windrow compact} beside Hudi on Spark, on the trips after Hudi has logged updates to a
 * tenth of them. One run each.
 */
final class Compacting {
  private static final String LABEL = "Compaction after 10% updates";
  private static final double LEAST_FACTOR = 4;
  private static final String CODEC = "hoodie.parquet.compression.codec=gzip";
  private static final String CHANGED =
      "select * replace (ts + 1000000000 as ts, 'refund' as payment, 0::double as tip) from (%s)"
          + " where ts %% 10 = 0";

  private Compacting() {}

  /**
   * Makes a copy of Hudi's table merge-on-read, as Hudi's own tool does, and has Hudi update it.
   */
  static void makeTable(Path folder, Workshop shop)
      throws IOException, InterruptedException, SQLException {
    Folders.copyTable(shop.fixture(Recipe.TRIPS).folder(), folder);
    Path properties = folder.resolve(".hoodie/hoodie.properties");
    Files.writeString(
        properties, Files.readString(properties).replace("COPY_ON_WRITE", "MERGE_ON_READ"));
    Files.deleteIfExists(properties.resolveSibling(".hoodie.properties.crc"));
    Path updates = shop.scratch("updates.parquet");
    try (Connection database = Rows.connect();
        Statement statement = database.createStatement()) {
      statement.execute(
          "copy (%s) to %s (format parquet)"
              .formatted(CHANGED.formatted(trips(shop)), Rows.quoted(updates)));
    }
    try (Hudi hudi = OnSpark.start()) {
      new HudiTable(hudi, folder, CODEC)
          .append(
              "select * from parquet.`%s`".formatted(updates.toString().replace("`", "``")),
              "hoodie.datasource.write.operation=upsert",
              "hoodie.datasource.write.table.type=MERGE_ON_READ",
              "hoodie.compact.inline=false",
              "hoodie.parquet.small.file.limit=0");
    }
  }

  static void run(Workshop shop) throws IOException, InterruptedException, SQLException {
    Duel duel =
        new Duel(
            shop,
            LABEL,
            "select * from (%s) where ts %% 10 <> 0 union all %s"
                .formatted(trips(shop), CHANGED.formatted(trips(shop))));
    Path table = copy(shop);
    Usage own =
        Commands.time(
            Commands.windrow(List.of("compact", table.toString(), "--set", CODEC)),
            shop.scratch("compact.log"));
    duel.verify("Windrow", table, own);

    Path other = copy(shop);
    String call =
        "call run_compaction(op => 'scheduleandexecute', path => %s, options => 'hoodie.compact.inline.max.delta.commits=1,%s')"
            .formatted(OnSpark.quoted(other), CODEC);
    duel.judge(own, LEAST_FACTOR, other, hudi -> hudi.sql(List.of(call)));
  }

  /** SQL for the trips before the updates. */
  private static String trips(Workshop shop)
      throws IOException, InterruptedException, SQLException {
    return "select columns(lambda name: not starts_with(name, '_hoodie')) from "
        + Rows.scan(LocalTables.liveFiles(shop.fixture(Recipe.TRIPS).folder()));
  }

  private static Path copy(Workshop shop) throws IOException, InterruptedException, SQLException {
    Path table = shop.scratch("updated-trips");
    Folders.copyTable(shop.fixture(Recipe.UPDATED_TRIPS).folder(), table);
    Table opened = LocalTables.open(table);
    if (new FileSystemView(opened, opened.readTimeline())
        .latestSlices().stream().noneMatch(FileSlice::hasLogFiles)) {
      throw new IllegalStateException(table + " has no logs to compact.");
    }
    return table;
  }
}
