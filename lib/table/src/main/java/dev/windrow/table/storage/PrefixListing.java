package dev.windrow.table.storage;

import java.util.List;

/** Storage on which one request lists files at any depth, by how their paths begin. */
public interface PrefixListing {
  /**
   * What one request has found, in no order.
   *
   * @param files each named by its whole path
   * @param isComplete whether there are no others
   */
  record Page(List<StorageEntry> files, boolean isComplete) {}

  /** The prefix need not end where a folder's name does. */
  Page firstPage(String prefix);
}
