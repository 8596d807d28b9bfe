package dev.windrow.bench;

import static java.util.stream.Collectors.joining;

import dev.windrow.interop.Hudi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The trips table as Hudi writes it: 8 commits of 32 files, with its default metadata table. */
final class HudiTrips {
  private static final int COMMITS = 8;
  private static final int WRITERS = 8;

  /**
   * A column and its values.
   *
   * @param value SQL over the row number {@code id}, in which {@code draw(N)} is a number below N
   */
  private record Column(String name, String type, String value) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column("trip_id", "string", "md5(cast(id as string))"),
          new Column("ts", "bigint", "id"),
          new Column(
              "started", "timestamp", "timestamp_seconds(1700000000 + id div 4 + draw(600))"),
          new Column("rider", "string", "'rider-' || draw(500000)"),
          new Column("driver", "string", "'driver-' || draw(5000)"),
          new Column("begin_lat", "double", "draw(1000000) / 1e6 + 37"),
          new Column("begin_lon", "double", "draw(1000000) / 1e6 - 122"),
          new Column("end_lat", "double", "draw(1000000) / 1e6 + 37"),
          new Column("end_lon", "double", "draw(1000000) / 1e6 - 122"),
          new Column("distance_m", "int", "draw(40000)"),
          new Column("passengers", "int", "draw(4) + 1"),
          new Column("fare", "decimal(10,2)", "draw(20000) / 100"),
          new Column("tip", "double", "case when draw(3) > 0 then draw(2000) / 100 end"),
          new Column("payment", "string", "array('card', 'cash', 'wallet', 'voucher')[draw(4)]"),
          new Column("shared", "boolean", "draw(10) = 0"),
          new Column(
              "tags",
              "array<string>",
              "slice(array('airport', 'night', 'promo', 'pet'), draw(3) + 1, draw(3))"),
          new Column("city", "string", "array('austin', 'berlin', 'chennai', 'dakar')[draw(4)]"));

  private static final Pattern DRAW = Pattern.compile("draw\\((\\d+)\\)");

  private HudiTrips() {}

  static void write(Path folder, long rowsPerCommit, String codec)
      throws IOException, InterruptedException {
    List<String> script = new ArrayList<>();
    script.add("set hoodie.spark.sql.insert.into.operation = bulk_insert");
    script.add("set hoodie.bulkinsert.shuffle.parallelism = " + WRITERS);
    script.add("set hoodie.parquet.compression.codec = " + codec);
    script.add(
        "create table trips (%s) using hudi partitioned by (city) location %s tblproperties (primaryKey = 'trip_id', preCombineField = 'ts')"
            .formatted(
                COLUMNS.stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(joining(", ")),
                OnSpark.quoted(folder)));
    for (long first = 0; first < COMMITS * rowsPerCommit; first += rowsPerCommit) {
      script.add(
          "insert into trips select %s from range(%s, %s, 1, %s)"
              .formatted(values(), first, first + rowsPerCommit, WRITERS));
    }
    try (Hudi hudi = OnSpark.start()) {
      hudi.sql(script);
    }
  }

  /** Each draw is salted with its place in the text, so that no two are related. */
  private static String values() {
    String values =
        COLUMNS.stream()
            .map(column -> "cast(%s as %s)".formatted(column.value(), column.type()))
            .collect(joining(", "));
    return DRAW.matcher(values)
        .replaceAll(draw -> "cast(pmod(xxhash64(id, " + draw.start() + "), $1) as int)");
  }
}
