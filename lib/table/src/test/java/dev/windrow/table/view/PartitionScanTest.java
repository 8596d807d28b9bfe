package dev.windrow.table.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.PrefixListing;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scan by prefixes finds what a walk from folder to folder finds, whatever the pages hold. */
class PartitionScanTest {
  private static final List<String> NAMES =
      List.of("a", "a1", "a10", "a-b", "b", ".h", ".hoodie", ".hoodie2", "d=1", "d=12", "d=2");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void findsEveryPartitionAndOnlyWholeListings(int seed, @TempDir Path root) throws IOException {
    Random random = new Random(seed);
    fill(root, 0, random);
    Storage disk = new LocalStorage(root);
    List<StorageEntry> all = new ArrayList<>(disk.listTree(""));
    all.sort(Comparator.comparing(StorageEntry::name));
    Collections.shuffle(all, random);

    for (int pageSize : List.of(1, 3, 10, 10_000)) {
      Map<String, Optional<List<StorageEntry>>> found =
          PartitionScan.of(
              disk,
              prefix -> {
                assertThat(".hoodie/").doesNotStartWith(prefix);
                List<StorageEntry> files =
                    all.stream().filter(file -> file.name().startsWith(prefix)).toList();
                return new PrefixListing.Page(
                    files.stream().limit(pageSize).toList(), files.size() <= pageSize);
              });

      assertThat(found.keySet())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(Partitions.walk(disk));
      found.forEach(
          (partition, files) ->
              files.ifPresent(
                  known ->
                      assertThat(filesAmong(known))
                          .containsExactlyInAnyOrderElementsOf(filesAmong(disk.list(partition)))));
    }
  }

  private static List<StorageEntry> filesAmong(List<StorageEntry> entries) {
    return entries.stream().filter(entry -> !entry.isFolder()).toList();
  }

  private static void fill(Path folder, int depth, Random random) throws IOException {
    Files.createDirectories(folder);
    if (random.nextInt(5) < 1 + depth) {
      Files.createFile(
          folder.resolve(".hoodie_partition_metadata" + (random.nextBoolean() ? "" : ".parquet")));
    }
    for (int file = random.nextInt(5); file > 0; file--) {
      Files.createFile(folder.resolve("a" + file + ".parquet"));
    }
    for (String name : NAMES) {
      if (depth < 3 && random.nextInt(1 + 3 * depth) == 0) {
        fill(folder.resolve(name), depth + 1, random);
      }
    }
  }
}
