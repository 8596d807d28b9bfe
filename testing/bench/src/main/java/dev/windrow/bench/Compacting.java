package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/**
 * {@code windrow compact} on the logged trips in a heap of 1 GiB, beside Hudi on Spark or beside
 * itself.
 */
final class Compacting {
  private static final String LABEL = "Compaction after 10% updates";
  private static final double LEAST_FACTOR = 8;
  private static final double LEAST_FACTOR_OF_PARTIAL = 3;
  private static final double MOST_FOR_BUCKETS = 1.1;

  private Compacting() {}

  static void plain(Workshop shop) throws IOException, InterruptedException, SQLException {
    besideHudi(
        new Duel(shop, LABEL, LoggedTrips.updated(shop), Workshop.RUNS),
        LoggedTrips.PLAIN,
        LEAST_FACTOR);
  }

  static void partial(Workshop shop) throws IOException, InterruptedException, SQLException {
    besideHudi(
        new Duel(shop, "Compaction after 10% partial updates", LoggedTrips.updated(shop), 1),
        LoggedTrips.PARTIAL,
        LEAST_FACTOR_OF_PARTIAL);
  }

  static void buckets(Workshop shop) throws IOException, InterruptedException, SQLException {
    double ratio =
        alone(shop, LoggedTrips.BUCKETS, LABEL + ", in buckets")
            / alone(shop, LoggedTrips.PLAIN, LABEL);
    shop.report()
        .target(
            "Compaction of buckets against a plain table: time",
            Report.factor(ratio),
            "at most " + Report.factor(MOST_FOR_BUCKETS),
            ratio <= MOST_FOR_BUCKETS);
  }

  private static double alone(Workshop shop, LoggedTrips trips, String label)
      throws IOException, InterruptedException, SQLException {
    return new Duel(shop, label, LoggedTrips.updated(shop), Workshop.RUNS)
        .time("Windrow in 1 GiB", () -> trips.copy(shop), table -> compact(shop, table))
        .seconds();
  }

  private static void besideHudi(Duel duel, LoggedTrips trips, double leastFactor)
      throws IOException, InterruptedException, SQLException {
    duel.judge(
        () -> trips.copy(duel.shop()),
        table -> compact(duel.shop(), table),
        (hudi, table) ->
            hudi.sql(
                List.of(
                    "call run_compaction(op => 'scheduleandexecute', path => %s, options => 'hoodie.compact.inline.max.delta.commits=1,%s')"
                        .formatted(OnSpark.quoted(table), LoggedTrips.CODEC))),
        leastFactor);
  }

  private static Usage compact(Workshop shop, Path table) throws IOException, InterruptedException {
    return Commands.time(
        Commands.withHeap(
            "1g",
            Commands.windrow(List.of("compact", table.toString(), "--set", LoggedTrips.CODEC))),
        shop.scratch("compact.log"));
  }
}
