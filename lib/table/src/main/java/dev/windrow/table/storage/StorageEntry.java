package dev.windrow.table.storage;

import java.time.Instant;

/** A file or folder, by its last path segment. */
public record StorageEntry(String name, boolean isFolder, long bytes, long modifiedMillis) {
  public Instant modified() {
    return Instant.ofEpochMilli(modifiedMillis);
  }

  /** The same entry under another name. */
  public StorageEntry named(String other) {
    return new StorageEntry(other, isFolder, bytes, modifiedMillis);
  }
}
