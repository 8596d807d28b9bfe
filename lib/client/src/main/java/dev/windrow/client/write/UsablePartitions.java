package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.view.Partitions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Remembers the partitions that a table can take, so that storage is asked once about each. */
final class UsablePartitions {
  /** S3 allows 1,024 bytes for the table's prefix, the partition and a marker's name together. */
  private static final int MAX_PATH_BYTES = 700;

  private static final int MAX_REMEMBERED = 100_000;

  private final Storage storage;
  private final Set<String> admitted = ConcurrentHashMap.newKeySet();

  /** For each folder above an admitted partition, one such partition. */
  private final Map<String, String> below = new HashMap<>();

  UsablePartitions(Storage storage) {
    this.storage = storage;
  }

  boolean contains(String path) {
    return admitted.contains(path);
  }

  /** Admits a well-formed path, or says why the table cannot have it. */
  synchronized Optional<String> admit(String path) {
    if (path.getBytes(UTF_8).length > MAX_PATH_BYTES) {
      return Optional.of(
          "its partition's path passes the limit of %d bytes".formatted(MAX_PATH_BYTES));
    }
    List<String> above =
        Stream.iterate(
                RelativePaths.parent(path), folder -> !folder.isEmpty(), RelativePaths::parent)
            .toList();
    Optional<String> nested =
        Optional.ofNullable(below.get(path))
            .or(() -> above.stream().filter(admitted::contains).findFirst())
            .or(() -> storedNestedWith(path));
    if (nested.isEmpty()) {
      if (admitted.size() == MAX_REMEMBERED) {
        admitted.clear();
        below.clear();
      }
      admitted.add(path);
      above.forEach(folder -> below.put(folder, path));
    }
    return nested.map(
        other ->
            "Hudi cannot read both the partitions '%s' and '%s', since one lies inside the other"
                .formatted(path, other));
  }

  private Optional<String> storedNestedWith(String path) {
    return Partitions.exists(storage, path)
        ? Optional.empty()
        : Partitions.nestedWith(storage, path).stream().findFirst();
  }
}
