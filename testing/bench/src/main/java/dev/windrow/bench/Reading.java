package dev.windrow.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** {@code windrow read} of the trips as JSON lines in a heap of 512 MiB, beside DuckDB. */
final class Reading {
  private static final double MOST_SECONDS = 14;

  /** What both must agree on, in types that JSON keeps. */
  private static final String CHECKED =
      "select trip_id, ts::bigint, rider, begin_lat, fare::double, tip, shared, tags,"
          + " epoch_us(started::timestamptz) from ";

  private Reading() {}

  /** Has DuckDB write a table's own columns to a file. The table was only appended to. */
  public static void main(String[] arguments) throws SQLException {
    copyAsJson(
        Rows.scan(List.of(Path.of(arguments[0], "city=*", "*.parquet"))), Path.of(arguments[1]));
  }

  /** Has DuckDB write the trips' own columns, from what may follow {@code from} in a query. */
  static void copyAsJson(String source, Path target) throws SQLException {
    try (Connection database = Rows.connect();
        Statement statement = database.createStatement()) {
      statement.execute(
          "copy (select columns(lambda name: not starts_with(name, '_hoodie')) from %s) to %s (format json)"
              .formatted(source, Rows.quoted(target)));
    }
  }

  static String digestOfJson(Path lines) throws SQLException {
    return Rows.digestOfQuery(
        CHECKED + "read_json(%s, sample_size = 1000)".formatted(Rows.quoted(lines)));
  }

  static void run(Workshop shop) throws Exception {
    List<Usage> own = new ArrayList<>();
    List<Usage> other = new ArrayList<>();
    Path lines = shop.scratch("trips.jsonl");
    try (Trial trial = shop.trial(Recipe.TRIPS)) {
      String table = trial.table().toString();
      for (int round = 0; round < Workshop.RUNS; round++) {
        Files.deleteIfExists(lines);
        other.add(
            Commands.time(
                Commands.java(List.of(), Reading.class, table, lines.toString()),
                shop.scratch("duckdb.log")));
        Files.delete(lines);
        own.add(
            Commands.time(
                Commands.withHeap(
                    "512m", Commands.windrow(List.of("read", table, "--format", "jsonl"))),
                lines));
      }
      if (!digestOfJson(lines).equals(Rows.digestOfQuery(CHECKED + Rows.scan(trial.inputs())))) {
        throw new IllegalStateException(lines + " does not hold the table's rows.");
      }
    }
    String size = Report.size(Files.size(lines)) + " of JSON lines";
    Files.delete(lines);
    shop.report().limit("Read in 512 MiB", size, Usage.median(own));
    shop.report().limit("The same by DuckDB", size, Usage.median(other));
    double seconds = Usage.median(own).seconds();
    shop.report()
        .target(
            "Read as JSON lines",
            Report.seconds(seconds),
            "at most %s, aim DuckDB's time".formatted(Report.seconds(MOST_SECONDS)),
            seconds <= MOST_SECONDS);
  }
}
