package dev.windrow.table.view;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.PrefixListing;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Lists partitions for a caller that takes them one by one. The search for partitions often brings
 * their files along, and the others are listed several at a time. Each listing is given out once,
 * so a second call sees the partition anew. Not thread-safe.
 */
public final class PartitionListings {
  private final Storage storage;
  private final Map<String, List<StorageEntry>> listed = new HashMap<>();
  private final NavigableSet<String> expected = new TreeSet<>();

  public PartitionListings(Storage storage) {
    this.storage = storage;
  }

  /** Every partition's path, ascending. An unpartitioned table has the empty one. */
  public List<String> findAll() {
    if (!(storage instanceof PrefixListing listing)) {
      return Partitions.walk(storage);
    }
    Map<String, Optional<List<StorageEntry>>> found = PartitionScan.of(storage, listing);
    found.forEach((partition, files) -> files.ifPresent(known -> listed.put(partition, known)));
    return found.keySet().stream().sorted().toList();
  }

  /** The same for a caller that will take them all. */
  public List<String> findAllAndExpect() {
    List<String> partitions = findAll();
    expect(partitions);
    return partitions;
  }

  /** Says that these partitions will be taken, more or less in ascending order. */
  public void expect(Collection<String> partitions) {
    partitions.stream().filter(partition -> !listed.containsKey(partition)).forEach(expected::add);
  }

  public List<StorageEntry> take(String partition) {
    if (!listed.containsKey(partition)) {
      List<String> batch =
          Stream.concat(Stream.of(partition), expected.tailSet(partition, false).stream())
              .limit(storage.parallelRequests())
              .toList();
      Iterator<List<StorageEntry>> answers =
          ParallelRequests.to(storage).map(batch, storage::list).iterator();
      for (String each : batch) {
        expected.remove(each);
        listed.put(each, answers.next());
      }
    }
    return requireNonNull(listed.remove(partition));
  }
}
