package dev.windrow.connectors.s3;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.StorageEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Finds many files with few requests: by pages of their folder's listing, while that pays. */
record FileLookup(S3Api s3) {
  /** Up to this many files of a folder are asked for by HEAD, without trying a listing. */
  private static final int FEW_FILES = 2;

  /** Amazon bills a page of a listing like this many HEADs. */
  private static final int HEADS_PER_PAGE = 12;

  /** The files that exist, by their keys. */
  Map<String, StorageEntry> find(Collection<String> keys) throws IOException {
    Map<String, TreeSet<String>> byFolder =
        keys.stream()
            .collect(
                groupingBy(
                    key -> key.substring(0, key.lastIndexOf('/') + 1),
                    Collectors.toCollection(TreeSet::new)));
    Map<String, StorageEntry> found = new ConcurrentHashMap<>();
    List<String> left = new ArrayList<>();
    s3.sender()
        .each(byFolder.entrySet(), folder -> list(folder.getKey(), folder.getValue(), found))
        .forEach(left::addAll);
    s3.sender()
        .each(left, key -> one(key).map(file -> Map.entry(key, file)))
        .forEach(file -> file.ifPresent(entry -> found.put(entry.getKey(), entry.getValue())));
    return found;
  }

  Optional<StorageEntry> one(String key) throws IOException {
    return s3.objects()
        .head(key)
        .map(
            head ->
                new StorageEntry(
                    RelativePaths.name(key),
                    false,
                    StagedUpload.of(key, head).map(StagedUpload::fileBytes).orElse(head.length()),
                    head.modified().toEpochMilli()));
  }

  /**
   * Returns the keys that are left to ask for one by one. A page proves only that a file exists,
   * since servers differ in their order.
   */
  private Set<String> list(String folder, TreeSet<String> wanted, Map<String, StorageEntry> found)
      throws IOException {
    for (int hits = Integer.MAX_VALUE; wanted.size() > FEW_FILES && hits > HEADS_PER_PAGE; ) {
      String first = wanted.first();
      String justBefore = first.substring(0, first.offsetByCodePoints(first.length(), -1));
      hits = 0;
      for (StorageEntry file : s3.listing().page(folder, justBefore, 0).files()) {
        if (wanted.remove(file.name())) {
          found.put(file.name(), file.named(RelativePaths.name(file.name())));
          hits++;
        }
      }
    }
    return wanted;
  }
}
