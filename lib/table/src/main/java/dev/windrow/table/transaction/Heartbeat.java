package dev.windrow.table.transaction;

import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The sign of life by which Hudi's cleaner tells a running instant from a failed one. */
public record Heartbeat(Storage storage, InstantTime instant) {
  public static final String FOLDER = ".hoodie/.heartbeat";

  /** A writer's file is empty, so this content tells a placeholder from it. */
  private static final String PLACEHOLDER = "windrow placeholder 1";

  /** Gives the first beat, which comes before the requested file. */
  public void start() {
    if (!storage.createIfAbsent(path(), new byte[0])) {
      beat();
    }
  }

  /** Renews it, or creates it if it is missing. */
  public void beat() {
    if (!storage.touch(path())) {
      storage.createIfAbsent(path(), new byte[0]);
    }
  }

  public Optional<Instant> lastBeat() {
    return storage.statFile(path()).map(StorageEntry::modified);
  }

  /** Creates the file for a writer that keeps none, and says whether it was missing. */
  boolean placeIfAbsent() {
    return !storage.hasFile(path())
        && storage.createIfAbsent(path(), PLACEHOLDER.getBytes(StandardCharsets.UTF_8));
  }

  /** The last beat, unless the file is a placeholder, which says nothing of the writer. */
  public Optional<Instant> lastSignOfLife() {
    return storage.statFile(path()).filter(file -> file.bytes() == 0).map(StorageEntry::modified);
  }

  public void stop() {
    storage.deleteFiles(List.of(path()));
  }

  private String path() {
    return FOLDER + "/" + instant;
  }
}
