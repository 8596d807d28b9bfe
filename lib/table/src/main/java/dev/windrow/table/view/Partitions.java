package dev.windrow.table.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** Finds and makes partitions: the folders that hold Hudi's partition metadata file. */
public final class Partitions {
  private static final String METADATA_FILE = ".hoodie_partition_metadata";
  private static final List<String> METADATA_FILES =
      List.of(METADATA_FILE, METADATA_FILE + ".parquet", METADATA_FILE + ".orc");
  private static final String CREATED_BY = "commitTime=";
  private static final int MAX_DEPTH = 64;

  private Partitions() {}

  /** Every partition's path, ascending. An unpartitioned table has the empty one. */
  public static List<String> list(Storage table) {
    return new PartitionListings(table).findAll();
  }

  /** Finds the partitions folder by folder, and lists none of them. */
  static List<String> walk(Storage table) {
    List<String> found = new ArrayList<>();
    collect(table, "", 0, found);
    Collections.sort(found);
    return found;
  }

  /** Makes a partition unless it exists. Readers skip a folder without this file. */
  public static void create(Storage table, String partition, InstantTime by) {
    if (!exists(table, partition)) {
      refuseIfNested(nestedWith(table, partition), table, partition);
      int depth = partition.isEmpty() ? 0 : partition.split("/", -1).length;
      table.createIfAbsent(
          RelativePaths.join(partition, METADATA_FILE),
          (CREATED_BY + by + "\npartitionDepth=" + depth + "\n").getBytes(UTF_8));
    }
  }

  /** Throws if {@link #create} would refuse one of these partitions, and makes none. */
  public static void requireCreatable(Storage table, Collection<String> partitions) {
    NavigableSet<String> all = new TreeSet<>(partitions);
    for (String partition : all) {
      if (!exists(table, partition)) {
        List<String> others = new ArrayList<>(nestedWith(table, partition));
        Optional.ofNullable(all.ceiling(partition + "/"))
            .filter(next -> next.startsWith(partition + "/"))
            .ifPresent(others::add);
        refuseIfNested(others, table, partition);
      }
    }
  }

  /** The instant that made a partition, if its metadata file is the usual properties file. */
  public static Optional<InstantTime> createdBy(Storage table, String partition) {
    return table
        .read(RelativePaths.join(partition, METADATA_FILE))
        .flatMap(
            bytes ->
                new String(bytes, UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(CREATED_BY))
                    .findFirst())
        .flatMap(line -> InstantTime.parse(line.substring(CREATED_BY.length()).strip()));
  }

  /** A partition's path as messages show it. */
  public static String label(String partition) {
    return partition.isEmpty() ? "(root)" : partition;
  }

  /**
   * The partitions inside or above a path. Readers stop at the first partition on their way down,
   * and would miss the lower one.
   */
  public static List<String> nestedWith(Storage table, String partition) {
    List<String> others = new ArrayList<>();
    if (!partition.isEmpty()) {
      collectBelow(table, partition, 1, others);
    }
    for (String above = RelativePaths.parent(partition);
        !above.isEmpty();
        above = RelativePaths.parent(above)) {
      if (exists(table, above)) {
        others.add(above);
      }
    }
    return others;
  }

  private static void refuseIfNested(List<String> others, Storage table, String partition) {
    if (!others.isEmpty()) {
      throw new WindrowException(
          "Cannot make the partition '%s' in %s: it has the partition '%s', and Hudi reads no partition that lies inside another. Use values with equally many slashes."
              .formatted(partition, table.location(), others.get(0)));
    }
  }

  public static boolean exists(Storage table, String folder) {
    return METADATA_FILES.stream()
        .anyMatch(name -> table.hasFile(RelativePaths.join(folder, name)));
  }

  static boolean isMetadataFile(String name) {
    return METADATA_FILES.contains(name);
  }

  static void requireDepth(Storage table, String folder, int depth) {
    if (depth > MAX_DEPTH) {
      throw new WindrowException(
          "%s lies more than %d folders deep, the limit for partitions."
              .formatted(table.locationOf(folder), MAX_DEPTH));
    }
  }

  private static void collect(Storage table, String folder, int depth, List<String> found) {
    requireDepth(table, folder, depth);
    if (exists(table, folder)) {
      found.add(folder);
      if (depth > 0) {
        return;
      }
    }
    collectBelow(table, folder, depth, found);
  }

  private static void collectBelow(Storage table, String folder, int depth, List<String> found) {
    for (StorageEntry entry : table.list(folder)) {
      if (entry.isFolder() && !entry.name().equals(".hoodie")) {
        collect(table, RelativePaths.join(folder, entry.name()), depth + 1, found);
      }
    }
  }
}
