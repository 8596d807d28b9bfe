package dev.windrow.client.replace;

import static java.util.stream.Collectors.joining;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import java.util.List;
import java.util.Set;

/** Matches the paths that a user gave with a table's partitions. No given path reaches storage. */
public final class PartitionNames {
  private static final int EXAMPLES = 3;

  private PartitionNames() {}

  /** Refuses a table that has no partition columns. */
  public static void requirePartitioned(Table table) {
    if (table.properties().partitionFields().isEmpty()) {
      throw new WindrowException(
          "%s has no partitions. To empty it, use windrow write --op overwrite-table --allow-empty."
              .formatted(table.location()));
    }
  }

  /** The partitions of exactly these paths, which may end in a slash. Throws if one has none. */
  public static List<String> resolve(Table table, List<String> given, List<String> partitions) {
    Set<String> known = Set.copyOf(partitions);
    List<String> paths = given.stream().map(path -> path.replaceFirst("/$", "")).toList();
    for (String path : paths) {
      if (path.isEmpty() || !known.contains(path)) {
        throw new WindrowException(
            "%s has no partition '%s', so nothing was dropped. %s"
                .formatted(table.location(), path, advice(path, partitions)));
      }
    }
    return paths;
  }

  private static String advice(String path, List<String> partitions) {
    List<String> below = partitions.stream().filter(other -> other.startsWith(path + "/")).toList();
    if (!below.isEmpty()) {
      return "That folder holds %s. Name each one to drop, as in %s."
          .formatted(Numbers.count(below.size(), "partition"), examples(below));
    }
    List<String> alike = partitions.stream().filter(other -> other.endsWith("=" + path)).toList();
    return partitions.isEmpty()
        ? "It has none yet."
        : "Give whole paths inside the table, with no pattern, as in %s."
            .formatted(examples(alike.isEmpty() ? partitions : alike));
  }

  private static String examples(List<String> partitions) {
    return partitions.stream().limit(EXAMPLES).collect(joining(", "));
  }
}
