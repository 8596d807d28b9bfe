package dev.windrow.table.transaction;

import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.time.Instant;
import java.util.Optional;

/** The sign of life by which Hudi's cleaner tells a running instant from a failed one. */
public record Heartbeat(Storage storage, InstantTime instant) {
  static final String FOLDER = ".hoodie/.heartbeat";

  /** Creates or renews it. The first beat comes before the requested file. */
  public void beat() {
    if (!storage.touch(path())) {
      storage.createIfAbsent(path(), new byte[0]);
    }
  }

  public Optional<Instant> lastBeat() {
    return storage.stat(path()).map(StorageEntry::modified);
  }

  public void stop() {
    storage.delete(path());
  }

  private String path() {
    return FOLDER + "/" + instant;
  }
}
