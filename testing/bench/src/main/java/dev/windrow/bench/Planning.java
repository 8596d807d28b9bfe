package dev.windrow.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.Numbers;
import dev.windrow.table.codec.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code windrow cluster --dry-run} on a million files, as a whole process in a heap of 1 GiB. */
final class Planning {
  private static final int MOST_SECONDS = 10;

  private Planning() {}

  static void run(Workshop shop) throws Exception {
    // With a group in each partition and room for them all, no partition escapes the listing.
    Path wide = shop.fixture(Recipe.MANY_PARTITIONS).folder();
    plan(
        shop,
        wide,
        Map.of(
            "hoodie.clustering.plan.strategy.small.file.limit",
            Long.toString(LinkedTable.smallestBytes(wide) + 1),
            "hoodie.clustering.plan.strategy.max.num.groups",
            "1000000"));
    plan(shop, shop.fixture(Recipe.ONE_PARTITION).folder(), Map.of());
  }

  private static void plan(Workshop shop, Path table, Map<String, String> settings)
      throws Exception {
    Set<String> partitions = new HashSet<>();
    long files = 0;
    // The walk also brings the folders into the kernel's cache.
    try (Stream<Path> found =
        Files.find(
            table,
            2,
            (path, kind) -> kind.isRegularFile() && path.toString().endsWith(".parquet"))) {
      for (Iterator<Path> each = found.iterator(); each.hasNext(); files++) {
        partitions.add(table.relativize(each.next()).getName(0).toString());
      }
    }
    Path output = shop.scratch("plan.json");
    List<String> arguments =
        Commands.withSettings(
            List.of("cluster", table.toString(), "--dry-run", "--json"), settings);
    Usage usage = Commands.time(Commands.withHeap("1g", Commands.windrow(arguments)), output);
    JsonNode groups = Json.parseObject(Files.readAllBytes(output)).path("groups");
    if (!partitions.equals(Set.copyOf(groups.findValuesAsText("partition")))) {
      throw new IllegalStateException("The plan in %s leaves out partitions.".formatted(output));
    }
    long planned = groups.valueStream().mapToLong(group -> group.path("inputFiles").asLong()).sum();
    String input =
        Numbers.count(files, "file") + " in " + Numbers.count(partitions.size(), "partition");
    shop.report()
        .limit(
            "Plan %s of %s in 1 GiB"
                .formatted(Numbers.count(groups.size(), "group"), Numbers.count(planned, "file")),
            input,
            usage);
    shop.report()
        .target(
            "Planning " + input,
            Report.seconds(usage.seconds()),
            "under " + MOST_SECONDS + " s",
            usage.seconds() < MOST_SECONDS);
  }
}
