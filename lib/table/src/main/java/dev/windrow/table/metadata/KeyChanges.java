package dev.windrow.table.metadata;

import java.util.List;

/**
 * What a deltacommit does to keys that a record index cannot tell from its files.
 *
 * @param returned keys that a log had deleted, and that the group's new log has again
 * @param removed keys that are deleted by leaving them out of a new base file of a group with logs
 */
public record KeyChanges(List<Key> returned, List<Key> removed) {
  public static final KeyChanges NONE = new KeyChanges(List.of(), List.of());

  /** A record key in a file group. */
  public record Key(FileGroupId group, String key) {}
}
