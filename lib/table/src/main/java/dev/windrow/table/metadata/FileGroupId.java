package dev.windrow.table.metadata;

import dev.windrow.table.storage.RelativePaths;

/** A file group. The partition of an unpartitioned table is the empty path. */
public record FileGroupId(String partition, String fileId) {
  /** The path of one of the group's files, relative to the table. */
  public String pathOf(String fileName) {
    return RelativePaths.join(partition, fileName);
  }

  @Override
  public String toString() {
    return pathOf(fileId);
  }
}
