package dev.windrow.bridge;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What one update has learnt of the folders below {@code .hoodie}. Hudi asks whether a file exists
 * before each step, and a folder's last listing with this update's own changes answers that. Each
 * listing that Hudi asks for goes to the storage, except those of markers, which only this update
 * writes. Thread-safe.
 */
final class FolderMemory {
  private static final String TOP = ".hoodie";
  private static final String MARKERS = ".hoodie/metadata/.hoodie/.temp";

  private final Storage storage;
  private final Map<String, Map<String, StorageEntry>> folders = new HashMap<>();

  FolderMemory(Storage storage) {
    this.storage = storage;
  }

  /** Partitions are left out, since they can be far too large to list for one file. */
  static boolean covers(String path) {
    return path.startsWith(TOP + "/");
  }

  synchronized List<StorageEntry> list(String folder) {
    if (!(folder + "/").startsWith(MARKERS + "/")) {
      return List.copyOf(remember(folder, storage.list(folder)).values());
    }
    return List.copyOf(entriesOf(folder).values());
  }

  Optional<StorageEntry> find(String path) {
    if (path.isEmpty() || path.equals(TOP)) {
      return Optional.of(folderNamed(path));
    }
    return covers(path) ? findListed(path) : storage.stat(path);
  }

  private synchronized Optional<StorageEntry> findListed(String path) {
    return Optional.ofNullable(entriesOf(RelativePaths.parent(path)).get(RelativePaths.name(path)));
  }

  synchronized void addFile(String path, long bytes) {
    add(path, new StorageEntry(RelativePaths.name(path), false, bytes, System.currentTimeMillis()));
  }

  synchronized void addFolder(String path) {
    add(path, folderNamed(path));
  }

  synchronized void remove(String path) {
    folders.keySet().removeIf(folder -> (folder + "/").startsWith(path + "/"));
    entriesOf(RelativePaths.parent(path)).remove(RelativePaths.name(path));
  }

  private void add(String path, StorageEntry entry) {
    if (covers(path)) {
      String parent = RelativePaths.parent(path);
      entriesOf(parent).put(entry.name(), entry);
      addFolder(parent);
    }
  }

  /** A folder that its parent's listing lacks is empty, and needs no request. */
  private Map<String, StorageEntry> entriesOf(String folder) {
    Map<String, StorageEntry> known = folders.get(folder);
    if (known != null) {
      return known;
    }
    return remember(
        folder, covers(folder) && find(folder).isEmpty() ? List.of() : storage.list(folder));
  }

  private Map<String, StorageEntry> remember(String folder, List<StorageEntry> listed) {
    Map<String, StorageEntry> entries = new TreeMap<>();
    listed.forEach(entry -> entries.put(entry.name(), entry));
    folders.put(folder, entries);
    return entries;
  }

  private static StorageEntry folderNamed(String path) {
    return new StorageEntry(RelativePaths.name(path), true, 0, 0);
  }
}
