package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** {@code windrow read --where} on the trips sorted by rider, beside DuckDB on the same files. */
final class Lookups {
  private static final double MOST_SECONDS = 1.5;
  private static final int RUNS = 5;

  private Lookups() {}

  /** Has DuckDB write the rows that meet a filter. Takes the output, the filter and the files. */
  public static void main(String[] arguments) throws SQLException {
    Reading.copyAsJson(
        Rows.scan(Stream.of(arguments).skip(2).map(Path::of).toList()) + " where " + arguments[1],
        Path.of(arguments[0]));
  }

  /** Sorts a copy of the trips. */
  static void makeTable(Path folder, Workshop shop)
      throws IOException, InterruptedException, SQLException {
    Folders.copyTable(shop.fixture(Recipe.TRIPS).folder(), folder);
    Commands.time(
        Commands.windrow(Commands.cluster(folder, Work.SORT.settings())), shop.scratch("sort.log"));
  }

  static void run(Workshop shop) throws Exception {
    Path table = shop.fixture(Recipe.SORTED_TRIPS).folder();
    List<Path> files = LocalTables.liveFiles(table);
    Rows.requireSorted(files, "rider");
    // Keys are random, so one from the middle of their order lies within every file's bounds.
    String key =
        Rows.ask("select min(trip_id) from %s where trip_id >= '8'".formatted(Rows.scan(files)));
    String rider =
        Rows.ask(
            "select min(rider) from %s where rider >= 'rider-25000'".formatted(Rows.scan(files)));
    compare(shop, "Lookup by key", table, "trip_id = '%s'".formatted(key));
    compare(
        shop,
        "Lookup by a range of the sort key",
        table,
        "rider between '%s' and '%<s9'".formatted(rider));
  }

  private static void compare(Workshop shop, String work, Path table, String filter)
      throws Exception {
    List<Path> files = LocalTables.liveFiles(table);
    Path printed = shop.scratch("windrow.jsonl");
    Path copied = shop.scratch("duckdb.jsonl");
    String[] forDuckDb =
        Stream.concat(Stream.of(copied, filter), files.stream())
            .map(Object::toString)
            .toArray(String[]::new);
    List<Usage> own = new ArrayList<>();
    List<Usage> other = new ArrayList<>();
    List<Usage> inProcess = new ArrayList<>();
    for (int round = 0; round < RUNS; round++) {
      own.add(
          Commands.time(
              Commands.windrow(
                  List.of("read", table.toString(), "--where", filter, "--format", "jsonl")),
              printed));
      other.add(
          Commands.time(
              Commands.java(List.of(), Lookups.class, forDuckDb), shop.scratch("duckdb.log")));
      long start = System.nanoTime();
      main(forDuckDb);
      inProcess.add(new Usage(Machine.secondsSince(start), 0, 0));
    }
    long rows = Files.readAllLines(printed).size();
    if (rows == 0 || !Reading.digestOfJson(printed).equals(Reading.digestOfJson(copied))) {
      throw new IllegalStateException("%s and %s differ, or are empty.".formatted(printed, copied));
    }
    Usage usage = Usage.median(own);
    shop.report()
        .add(
            Report.Section.LOOKUPS,
            filter,
            Numbers.grouped(rows),
            seconds(usage.seconds()),
            seconds(usage.cpuSeconds()),
            seconds(Usage.median(other).seconds()),
            seconds(Usage.median(inProcess).seconds()),
            Files.readString(Path.of(printed + ".errors")).strip());
    shop.report()
        .target(
            work,
            seconds(usage.seconds()),
            "under " + Report.seconds(MOST_SECONDS),
            usage.seconds() < MOST_SECONDS);
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.2f s", seconds);
  }
}
