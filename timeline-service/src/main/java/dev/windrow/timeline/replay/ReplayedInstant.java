package dev.windrow.timeline.replay;

import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instant as the event log shows it at some point. Only completed writes have counts.
 *
 * @param undoes the instants that a rollback or a restore takes off the timeline
 */
public record ReplayedInstant(
    InstantTime instant,
    String action,
    String state,
    @Nullable InstantTime completedAt,
    String operation,
    long filesWritten,
    long rowsWritten,
    long bytesWritten,
    long filesReplaced,
    List<InstantTime> undoes,
    boolean archived) {
  static ReplayedInstant of(
      InstantFile file, CommitMetadata commit, List<InstantTime> undoes, boolean archived) {
    List<WriteStat> stats = commit.writeStats();
    return new ReplayedInstant(
        file.time(),
        file.action().word(),
        file.state().label().intern(),
        file.completion().orElse(null),
        commit.operation().intern(),
        stats.size(),
        stats.stream().mapToLong(WriteStat::rows).sum(),
        stats.stream().mapToLong(WriteStat::bytes).sum(),
        commit.replaced().size(),
        undoes,
        archived);
  }
}
