package dev.windrow.table.undo;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a restore or a rollback removes. A dry run shows it, and the real run carries it out.
 *
 * @param target the savepoint to go back to, or the write to roll back
 * @param resumes whether an earlier run was cut short, and has done a part already
 * @param steps in the order in which they are taken. There are none if nothing is left to do.
 * @param keptPlans the compactions that a restore leaves pending, since kept rows lie in their logs
 * @param offsets where ingestion resumes, by {@code TOPIC-PARTITION}, if ingested commits are
 *     undone
 */
public record UndoPlan(
    String table,
    Kind kind,
    InstantTime target,
    boolean resumes,
    List<Step> steps,
    List<InstantTime> keptPlans,
    Map<String, Long> offsets,
    List<String> warnings) {

  /** The command that a plan is for. */
  public enum Kind {
    RESTORE,
    ROLLBACK;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One instant that leaves the timeline.
   *
   * @param state {@code removed} if only its files are left
   * @param operation as {@code UPSERT}, for a completed write
   * @param changedRows whether it is a completed write whose changes to rows are lost
   * @param files the data files that are deleted, relative to the table
   * @param cancelledLogs the shared logs of version 6, which stay while its blocks are cancelled
   */
  public record Step(
      InstantTime instant,
      String action,
      String state,
      String operation,
      boolean changedRows,
      long inserted,
      long updated,
      long deleted,
      List<String> files,
      List<String> cancelledLogs) {

    static Step of(
        TimelineInstant instant, Timeline timeline, List<String> files, List<String> logs) {
      boolean isCommit = instant.isCompleted() && instant.action().writesData();
      CommitMetadata commit = isCommit ? timeline.metadata(instant) : CommitMetadata.EMPTY;
      boolean changedRows = isCommit && !commit.isService() && !Timeline.isCompaction(instant);
      List<Lineage> changes =
          commit.writeStats().stream().filter(stat -> changedRows).map(WriteStat::lineage).toList();
      return new Step(
          instant.time(),
          instant.action().word(),
          instant.state().label(),
          commit.operation(),
          changedRows,
          changes.stream().mapToLong(Lineage::inserts).sum(),
          changes.stream().mapToLong(Lineage::updates).sum(),
          changes.stream().mapToLong(Lineage::deletes).sum(),
          files,
          logs);
    }

    static Step ofRemoved(InstantTime time, String action, List<String> files, List<String> logs) {
      return new Step(time, action, "removed", "", false, 0, 0, 0, files, logs);
    }

    boolean isWrite() {
      return Action.of(action).filter(Action::writesData).isPresent();
    }
  }

  /** The completed writes whose changes to rows are lost. */
  public List<InstantTime> lostWrites() {
    return steps.stream().filter(Step::changedRows).map(Step::instant).toList();
  }

  /** Whether a real run would change anything. */
  public boolean hasWork() {
    return resumes || !steps.isEmpty();
  }

  /** The partitions whose files change, and those of the groups that these writes replaced. */
  List<String> partitions(Timeline timeline) {
    Stream<String> written =
        steps.stream()
            .flatMap(step -> Stream.concat(step.files.stream(), step.cancelledLogs.stream()))
            .map(RelativePaths::parent);
    Stream<String> replaced =
        steps.stream()
            .flatMap(
                step -> timeline.write(step.instant).filter(TimelineInstant::isCompleted).stream())
            .flatMap(write -> timeline.metadata(write).replaced().stream())
            .map(FileGroupId::partition);
    return Stream.concat(written, replaced).distinct().sorted().toList();
  }
}
