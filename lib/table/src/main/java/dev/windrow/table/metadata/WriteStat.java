package dev.windrow.table.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * One file that a write made.
 *
 * @param fileName empty in an inflight commit, which knows only the groups it will touch
 * @param lineage recorded in commits alone: manifests and messages leave it out
 */
public record WriteStat(
    FileGroupId group,
    String fileName,
    long rows,
    long bytes,
    long createMillis,
    @JsonIgnore Lineage lineage) {

  /** The first file of a new group. */
  @JsonCreator
  public WriteStat(
      @JsonProperty("group") FileGroupId group,
      @JsonProperty("fileName") String fileName,
      @JsonProperty("rows") long rows,
      @JsonProperty("bytes") long bytes,
      @JsonProperty("createMillis") long createMillis) {
    this(group, fileName, rows, bytes, createMillis, Lineage.ofNewGroup(rows));
  }

  public String path() {
    return group.pathOf(fileName);
  }

  @JsonIgnore
  public boolean isLog() {
    return fileName.startsWith(".");
  }

  /** Hudi 0.15 also lists the logs of failed task attempts, without rows. */
  @JsonIgnore
  public boolean isLogWithRows() {
    return isLog() && rows + lineage.deletes() > 0;
  }
}
