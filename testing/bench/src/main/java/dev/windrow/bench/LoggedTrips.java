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
import java.util.ArrayList;
import java.util.List;

/** The trips as merge-on-read tables, after Hudi has logged updates to a tenth of them. */
enum LoggedTrips {
  PLAIN(Recipe.UPDATED_TRIPS),
  /** As many buckets as the plain table has file groups. */
  BUCKETS(Recipe.BUCKET_TRIPS),
  /** The updates have only the changed columns, and nulls in the others. */
  PARTIAL(Recipe.PARTIAL_TRIPS);

  static final String CODEC = "hoodie.parquet.compression.codec=gzip";

  private static final String CHANGED =
      "select * replace (ts + 1000000000 as ts, 'refund' as payment, 0::double as tip) from (%s)"
          + " where ts %% 10 = 0";
  private static final String WRITE = "hoodie.datasource.write.";

  private final Recipe recipe;

  LoggedTrips(Recipe recipe) {
    this.recipe = recipe;
  }

  /** SQL for the trips once the updates are applied. */
  static String updated(Workshop shop) throws IOException, InterruptedException, SQLException {
    return "select * from (%s) where ts %% 10 <> 0 union all %s"
        .formatted(trips(shop), CHANGED.formatted(trips(shop)));
  }

  void make(Path folder, Workshop shop) throws IOException, InterruptedException, SQLException {
    String changed = CHANGED.formatted(trips(shop));
    Path updates =
        toParquet(
            shop,
            this == PARTIAL
                ? "select * from (%1$s) where false union all by name select trip_id, ts, city, payment, tip from (%1$s)"
                    .formatted(changed)
                : changed);
    List<String> options =
        new ArrayList<>(
            List.of(
                CODEC,
                WRITE + "table.type=MERGE_ON_READ",
                "hoodie.compact.inline=false",
                "hoodie.parquet.small.file.limit=0"));
    try (Hudi hudi = OnSpark.start()) {
      if (this == BUCKETS) {
        options.addAll(List.of("hoodie.index.type=BUCKET", "hoodie.bucket.index.num.buckets=64"));
        new HudiTable(hudi, folder, options.toArray(String[]::new))
            .append(
                from(toParquet(shop, trips(shop))),
                "hoodie.table.name=trips",
                WRITE + "operation=bulk_insert",
                WRITE + "recordkey.field=trip_id",
                WRITE + "precombine.field=ts",
                WRITE + "partitionpath.field=city",
                WRITE + "hive_style_partitioning=true");
      } else {
        convert(folder, shop);
      }
      new HudiTable(hudi, folder, options.toArray(String[]::new))
          .append(from(updates), WRITE + "operation=upsert");
    }
  }

  /** A copy that a run may change. */
  Path copy(Workshop shop) throws IOException, InterruptedException, SQLException {
    Path table = shop.scratch(recipe.toString());
    Folders.copyTable(shop.fixture(recipe).folder(), table);
    Table opened = LocalTables.open(table);
    if (new FileSystemView(opened, opened.readTimeline())
        .latestSlices().stream().noneMatch(FileSlice::hasLogFiles)) {
      throw new IllegalStateException(table + " has no logs to compact.");
    }
    return table;
  }

  /** Makes a copy of Hudi's table merge-on-read, as Hudi's own tool does. */
  private void convert(Path folder, Workshop shop)
      throws IOException, InterruptedException, SQLException {
    Folders.copyTable(shop.fixture(Recipe.TRIPS).folder(), folder);
    Path properties = folder.resolve(".hoodie/hoodie.properties");
    String mode = this == PARTIAL ? "hoodie.table.partial.update.mode=IGNORE_DEFAULTS\n" : "";
    Files.writeString(
        properties, Files.readString(properties).replace("COPY_ON_WRITE", "MERGE_ON_READ") + mode);
    Files.deleteIfExists(properties.resolveSibling(".hoodie.properties.crc"));
  }

  private static Path toParquet(Workshop shop, String query) throws SQLException {
    Path file = shop.scratch("rows.parquet");
    try (Connection database = Rows.connect();
        Statement statement = database.createStatement()) {
      statement.execute("copy (%s) to %s (format parquet)".formatted(query, Rows.quoted(file)));
    }
    return file;
  }

  private static String from(Path parquet) {
    return "select * from parquet.`%s`".formatted(parquet.toString().replace("`", "``"));
  }

  /** SQL for the trips before the updates. */
  private static String trips(Workshop shop)
      throws IOException, InterruptedException, SQLException {
    return "select columns(lambda name: not starts_with(name, '_hoodie')) from "
        + Rows.scan(LocalTables.liveFiles(shop.fixture(Recipe.TRIPS).folder()));
  }
}
