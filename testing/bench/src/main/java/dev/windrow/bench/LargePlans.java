package dev.windrow.bench;

import dev.windrow.table.Numbers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * One plan of very many groups, through all four services and their broker in a heap of 512 MiB.
 */
final class LargePlans {
  private static final int GROUPS = 20_000;
  private static final int ROWS_PER_FILE = 10;
  private static final int FILES_PER_PARTITION = 1_000;
  private static final int MOST_GROWTH = 12;
  private static final String BLOOM_ENTRIES = "hoodie.index.bloom.num_entries";

  private LargePlans() {}

  static void run(Workshop shop) throws Exception {
    double tenth = cluster(shop, GROUPS / 10).seconds();
    double growth = cluster(shop, GROUPS).seconds() / tenth;
    shop.report()
        .target(
            "Time for ten times the groups",
            Report.factor(growth),
            "at most " + MOST_GROWTH + "×",
            growth <= MOST_GROWTH);
  }

  /** Each group merges two files, and no later plan follows. */
  private static Usage cluster(Workshop shop, int groups) throws Exception {
    Path table = shop.scratch("groups-" + groups);
    LinkedTable.write(
        table,
        2 * groups,
        FILES_PER_PARTITION,
        original -> ROWS_PER_FILE,
        Map.of(BLOOM_ENTRIES, "100"));
    Map<String, String> settings =
        Map.of(
            "hoodie.clustering.plan.strategy.max.bytes.per.group",
            Long.toString(LinkedTable.smallestBytes(table) * 5 / 2),
            "hoodie.clustering.plan.strategy.max.num.groups",
            Integer.toString(groups),
            "hoodie.clustering.async.max.commits",
            "1",
            BLOOM_ENTRIES,
            "100");
    List<String> arguments =
        Commands.withSettings(
            List.of("run", "--until-idle", "--table", table.toString()), settings);
    Usage usage =
        Commands.time(
            Commands.withHeap("512m", Commands.windrow(arguments)), shop.scratch("groups.log"));
    int files = LocalTables.liveFiles(table).size();
    if (files != groups) {
      throw new IllegalStateException(
          "%s has %d files, and not %d.".formatted(table, files, groups));
    }
    shop.report()
        .limit(
            "Cluster " + Numbers.count(groups, "group") + " through Kafka in 512 MiB",
            Numbers.count(2L * groups, "file"),
            usage);
    return usage;
  }
}
