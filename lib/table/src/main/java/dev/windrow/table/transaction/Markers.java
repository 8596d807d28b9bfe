package dev.windrow.table.transaction;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The empty files by which a rollback, Hudi's too, finds an instant's data files. Each is created
 * before its data file, and nothing else may lie among them.
 */
public record Markers(Storage storage, InstantTime instant) {
  static final String FOLDER = ".hoodie/.temp";

  private static final String CREATE = ".marker.CREATE";

  /** Announces the first file of a new file group. */
  public void markCreated(String dataPath) {
    storage.createIfAbsent(folder() + "/" + dataPath + CREATE, new byte[0]);
  }

  /** The announced files, relative to the table. Only names with this instant in them count. */
  public List<String> markedFiles() {
    List<String> files = new ArrayList<>();
    collect("", files);
    Collections.sort(files);
    return files;
  }

  /** Whether there is any marker, of whatever kind and writer. */
  public boolean exist() {
    return !storage.list(folder()).isEmpty();
  }

  public void deleteAll() {
    storage.deleteTree(folder());
  }

  private void collect(String partition, List<String> files) {
    for (StorageEntry entry : storage.list(RelativePaths.join(folder(), partition))) {
      String path = RelativePaths.join(partition, entry.name());
      if (entry.isFolder()) {
        collect(path, files);
      } else if (path.endsWith("_" + instant + ".parquet" + CREATE)) {
        files.add(path.substring(0, path.length() - CREATE.length()));
      }
    }
  }

  private String folder() {
    return FOLDER + "/" + instant;
  }
}
