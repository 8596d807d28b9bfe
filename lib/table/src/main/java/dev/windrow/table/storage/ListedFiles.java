package dev.windrow.table.storage;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The small files in a table's {@code .hoodie}, most of which are absent. Where requests are
 * costly, each folder is listed once, and that answers for all its files. Elsewhere each call goes
 * to the storage. Thread-safe.
 */
public final class ListedFiles {
  private static final String TOP = ".hoodie";

  private final Storage storage;
  private final boolean remembers;
  private final Map<String, List<StorageEntry>> folders = new HashMap<>();

  public ListedFiles(Storage storage) {
    this.storage = storage;
    this.remembers = storage.supports(Capability.COSTLY_REQUESTS);
  }

  public String locationOf(String path) {
    return storage.locationOf(path);
  }

  public synchronized List<StorageEntry> list(String folder) {
    if (!remembers) {
      return storage.list(folder);
    }
    List<StorageEntry> entries = folders.get(folder);
    if (entries == null) {
      entries = mayExist(folder) ? storage.list(folder) : List.of();
      folders.put(folder, entries);
    }
    return entries;
  }

  public Optional<byte[]> read(String path) {
    if (!remembers) {
      return storage.read(path);
    }
    return isListed(path) ? storage.readListed(path) : Optional.empty();
  }

  private boolean mayExist(String folder) {
    String below = folder.substring(Math.min(folder.length(), TOP.length() + 1));
    return !folder.startsWith(TOP + "/") || isListed(TOP + "/" + below.split("/", 2)[0]);
  }

  private boolean isListed(String path) {
    String name = RelativePaths.name(path);
    return list(RelativePaths.parent(path)).stream().anyMatch(entry -> entry.name().equals(name));
  }
}
