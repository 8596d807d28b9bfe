package dev.windrow.table.view;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Optional;

/**
 * The files that hold a file group's rows now.
 *
 * @param unfinishedWrite a pending instant that has already put a file into this group
 * @param doubt why readers may disagree about this slice, in which case it must not be rewritten
 */
public record FileSlice(
    FileGroupId group,
    InstantTime baseInstant,
    Optional<BaseFile> baseFile,
    List<LogFile> logFiles,
    Optional<InstantTime> unfinishedWrite,
    Optional<String> doubt) {
  public FileSlice {
    logFiles = List.copyOf(logFiles);
  }

  public boolean hasLogFiles() {
    return !logFiles.isEmpty();
  }

  public long baseBytes() {
    return baseFile.isPresent() ? baseFile.get().bytes() : 0;
  }

  public long logBytes() {
    return logFiles.stream().mapToLong(LogFile::bytes).sum();
  }

  /** The slice as a plan names it. */
  public ClusteringGroup.Input asInput() {
    return new ClusteringGroup.Input(
        group,
        baseFile.map(BaseFile::name).orElse(""),
        logFiles.stream().map(LogFile::name).toList());
  }

  /** The same slice, not to be rewritten for this reason. */
  public FileSlice doubted(String reason) {
    return new FileSlice(
        group, baseInstant, baseFile, logFiles, unfinishedWrite, Optional.of(reason));
  }

  /** The slice as a read-optimized query sees it. */
  public FileSlice withoutLogs() {
    return new FileSlice(group, baseInstant, baseFile, List.of(), unfinishedWrite, doubt);
  }
}
