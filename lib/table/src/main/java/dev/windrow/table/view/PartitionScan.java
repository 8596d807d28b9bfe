package dev.windrow.table.view;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.PrefixListing;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Finds the partitions of a table whose storage lists by prefix. Folders whose names begin alike
 * share one request, which also brings their files. A request that overflows is split by longer
 * prefixes, down to one for each folder. So it relies on no order, and can run side by side.
 */
final class PartitionScan {
  /** Past this many files, listings are not kept, and are made again when they are needed. */
  private static final long MOST_KEPT_FILES = 200_000;

  private static final String META_FOLDER = ".hoodie";

  private final Storage storage;
  private final PrefixListing listing;
  private final Map<String, Optional<List<StorageEntry>>> found = new ConcurrentHashMap<>();
  private final AtomicLong keptFiles = new AtomicLong();

  /** One request, which gives those that must follow it. */
  private interface Step {
    List<Step> take();
  }

  private PartitionScan(Storage storage, PrefixListing listing) {
    this.storage = storage;
    this.listing = listing;
  }

  /** Each partition, with its files if they came to be known. */
  static Map<String, Optional<List<StorageEntry>>> of(Storage storage, PrefixListing listing) {
    PartitionScan scan = new PartitionScan(storage, listing);
    for (List<Step> steps = scan.listFolder("", 0); !steps.isEmpty(); ) {
      steps =
          ParallelRequests.to(storage).map(steps, Step::take).stream()
              .flatMap(List::stream)
              .toList();
    }
    return scan.found;
  }

  private List<Step> listFolder(String folder, int depth) {
    List<StorageEntry> entries = storage.list(folder);
    if (endsAt(folder, depth, entries)) {
      return List.of();
    }
    List<String> names =
        entries.stream()
            .filter(entry -> entry.isFolder() && !entry.name().equals(META_FOLDER))
            .map(entry -> entry.name() + "/")
            .sorted()
            .toList();
    return names.isEmpty() ? List.of() : split(folder, depth, names, names.size());
  }

  /** Notes a partition, and says whether the search ends there. Below the root it always does. */
  private boolean endsAt(String folder, int depth, List<StorageEntry> entries) {
    Partitions.requireDepth(storage, folder, depth);
    if (entries.stream().noneMatch(entry -> Partitions.isMetadataFile(entry.name()))) {
      return false;
    }
    found.put(
        folder,
        Optional.of(entries).filter(all -> keptFiles.addAndGet(all.size()) <= MOST_KEPT_FILES));
    return depth > 0;
  }

  /** Covers sorted names, each ending in a slash, with prefixes that have this many at most. */
  private List<Step> split(String parent, int depth, List<String> names, int most) {
    String shared = sharedStart(names.get(0), names.get(names.size() - 1));
    if (names.size() <= most && !(depth == 0 && (META_FOLDER + "/").startsWith(shared))) {
      return List.of(() -> listTogether(parent, depth, shared, names));
    }
    return names.stream()
        .collect(groupingBy(name -> name.codePointAt(shared.length())))
        .values()
        .stream()
        .flatMap(alike -> split(parent, depth, alike, most).stream())
        .toList();
  }

  private List<Step> listTogether(String parent, int depth, String shared, List<String> names) {
    String start = parent.isEmpty() ? "" : parent + "/";
    PrefixListing.Page page = listing.firstPage(start + shared);
    List<StorageEntry> files =
        page.files().stream()
            .map(file -> file.named(file.name().substring(start.length())))
            .toList();
    Map<String, List<StorageEntry>> folders = byFolder(files);
    if (page.isComplete()) {
      folders.forEach((name, inside) -> search(start + name, depth + 1, inside));
      return List.of();
    }
    if (names.size() > 1) {
      // The margin allows for folders that are larger than those on this page.
      return split(
          parent, depth, names, Math.max(1, Math.min(names.size() - 1, folders.size() * 3 / 4)));
    }
    String folder = start + shared.substring(0, shared.length() - 1);
    if (folders.values().stream()
        .flatMap(List::stream)
        .anyMatch(file -> Partitions.isMetadataFile(file.name()))) {
      found.put(folder, Optional.empty());
      return List.of();
    }
    return List.of(() -> listFolder(folder, depth + 1));
  }

  /** Searches a folder all of whose files, at any depth, are known. */
  private void search(String folder, int depth, List<StorageEntry> files) {
    if (!endsAt(
        folder, depth, files.stream().filter(file -> !file.name().contains("/")).toList())) {
      byFolder(files).forEach((name, inside) -> search(folder + "/" + name, depth + 1, inside));
    }
  }

  /** Sorts files into the folders that their paths begin with, and names them from there. */
  private static Map<String, List<StorageEntry>> byFolder(List<StorageEntry> files) {
    Map<String, List<StorageEntry>> folders = new HashMap<>();
    for (StorageEntry file : files) {
      String[] path = file.name().split("/", 2);
      if (path.length == 2 && !path[0].isEmpty() && !path[0].equals(META_FOLDER)) {
        folders.computeIfAbsent(path[0], first -> new ArrayList<>()).add(file.named(path[1]));
      }
    }
    return folders;
  }

  private static String sharedStart(String first, String last) {
    int end = Arrays.mismatch(first.toCharArray(), last.toCharArray());
    if (end < 0) {
      return first;
    }
    return first.substring(
        0, end > 0 && Character.isHighSurrogate(first.charAt(end - 1)) ? end - 1 : end);
  }
}
