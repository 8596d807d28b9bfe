package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** {@code windrow compact} on the logged trips, beside Hudi on Spark or beside itself. */
final class Compacting {
  private static final String LABEL = "Compaction after 10% updates";
  private static final double LEAST_FACTOR = 4;
  private static final double LEAST_FACTOR_OF_PARTIAL = 3;
  private static final double MOST_FOR_BUCKETS = 1.1;
  private static final int ROUNDS = 2;

  private Compacting() {}

  static void plain(Workshop shop) throws IOException, InterruptedException, SQLException {
    besideHudi(shop, LoggedTrips.PLAIN, LABEL, LEAST_FACTOR);
  }

  static void partial(Workshop shop) throws IOException, InterruptedException, SQLException {
    besideHudi(
        shop, LoggedTrips.PARTIAL, "Compaction after 10% partial updates", LEAST_FACTOR_OF_PARTIAL);
  }

  /** The two tables take turns, and the best run of each counts. */
  static void buckets(Workshop shop) throws IOException, InterruptedException, SQLException {
    double plain = Double.MAX_VALUE;
    double buckets = Double.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      plain = Math.min(plain, compact(LoggedTrips.PLAIN, duel(shop, LABEL)).seconds());
      buckets =
          Math.min(
              buckets, compact(LoggedTrips.BUCKETS, duel(shop, LABEL + ", in buckets")).seconds());
    }
    shop.report()
        .target(
            "Compaction of buckets against a plain table: time",
            Report.factor(buckets / plain),
            "at most " + Report.factor(MOST_FOR_BUCKETS),
            buckets / plain <= MOST_FOR_BUCKETS);
  }

  private static void besideHudi(Workshop shop, LoggedTrips trips, String label, double leastFactor)
      throws IOException, InterruptedException, SQLException {
    Duel duel = duel(shop, label);
    Usage own = compact(trips, duel);
    Path other = trips.copy(shop);
    String call =
        "call run_compaction(op => 'scheduleandexecute', path => %s, options => 'hoodie.compact.inline.max.delta.commits=1,%s')"
            .formatted(OnSpark.quoted(other), LoggedTrips.CODEC);
    duel.judge(own, leastFactor, other, hudi -> hudi.sql(List.of(call)));
  }

  private static Duel duel(Workshop shop, String label)
      throws IOException, InterruptedException, SQLException {
    return new Duel(shop, label, LoggedTrips.updated(shop));
  }

  private static Usage compact(LoggedTrips trips, Duel duel)
      throws IOException, InterruptedException, SQLException {
    Path table = trips.copy(duel.shop());
    Usage own =
        Commands.time(
            Commands.windrow(List.of("compact", table.toString(), "--set", LoggedTrips.CODEC)),
            duel.shop().scratch("compact.log"));
    duel.verify("Windrow", table, own);
    return own;
  }
}
