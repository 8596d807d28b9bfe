package dev.windrow.table.metadata;

/**
 * One file that a write made.
 *
 * @param fileName empty in an inflight commit, which knows only the groups it will touch
 */
public record WriteStat(
    FileGroupId group, String fileName, long rows, long bytes, long createMillis) {
  public String path() {
    return group.pathOf(fileName);
  }
}
