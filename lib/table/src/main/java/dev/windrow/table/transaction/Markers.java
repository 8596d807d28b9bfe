package dev.windrow.table.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The empty files by which a rollback, Hudi's too, finds an instant's data files. Each is created
 * before its data file, and nothing else may lie among them.
 */
public record Markers(Storage storage, InstantTime instant) {
  static final String FOLDER = ".hoodie/.temp";

  private static final String CREATE = ".marker.CREATE";
  private static final String MERGE = ".marker.MERGE";

  /** Hudi's timeline server keeps markers as the lines of such files. */
  private static final Pattern BATCH = Pattern.compile("MARKERS\\d+");

  /** Announces the first file of a new file group. */
  public void markCreated(String dataPath) {
    storage.createIfAbsent(folder() + "/" + dataPath + CREATE, new byte[0]);
  }

  /** Announces the next base file of a group that exists. */
  public void markMerged(String dataPath) {
    storage.createIfAbsent(folder() + "/" + dataPath + MERGE, new byte[0]);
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

  /** Whether a Hudi writer has begun to write under this instant. Windrow has no such file. */
  public boolean areHudis() {
    return storage.exists(folder() + "/MARKERS.type");
  }

  public void deleteAll() {
    storage.deleteTree(folder());
  }

  private void collect(String partition, List<String> files) {
    for (StorageEntry entry : storage.list(RelativePaths.join(folder(), partition))) {
      String path = RelativePaths.join(partition, entry.name());
      if (entry.isFolder()) {
        collect(path, files);
      } else if (BATCH.matcher(path).matches()) {
        storage.read(folder() + "/" + path).stream()
            .flatMap(bytes -> new String(bytes, UTF_8).lines())
            .forEach(marker -> add(marker, files));
      } else {
        add(path, files);
      }
    }
  }

  private void add(String marker, List<String> files) {
    for (String kind : List.of(CREATE, MERGE)) {
      if (marker.endsWith("_" + instant + ".parquet" + kind)) {
        files.add(marker.substring(0, marker.length() - kind.length()));
      }
    }
  }

  private String folder() {
    return FOLDER + "/" + instant;
  }
}
