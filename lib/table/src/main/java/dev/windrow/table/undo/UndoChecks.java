package dev.windrow.table.undo;

import dev.windrow.table.FlinkJobs;
import dev.windrow.table.Table;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.position.PositionReader;
import dev.windrow.table.position.StoredPosition;
import dev.windrow.table.position.UnusablePositionException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The refusals that a restore and a rollback share. */
record UndoChecks(Table table, Timeline timeline, UndoPlan.Kind kind, InstantTime target) {
  WindrowException refusal(String reason) {
    return new WindrowException(
        kind == UndoPlan.Kind.RESTORE
            ? "Cannot restore %s to %s: %s.".formatted(table.location(), target, reason)
            : "Cannot roll back %s in %s: %s.".formatted(target, table.location(), reason));
  }

  /** Refuses a pending write or plan that a process may still be working on. */
  void requireEnded(TimelineInstant pending) {
    boolean isPlan = timeline.plan(pending).isPresent();
    if (!isPlan && timeline.hasRollbackOf(pending.time())) {
      return; // It can no longer complete.
    }
    if (isPlan ? isRunByHudi(pending) : StalledWriteDetector.describe(table, pending).isEmpty()) {
      throw stillAlive(pending);
    }
    if (!isPlan && FlinkJobs.mayResume(table)) {
      throw refusal(
          "Flink writes the table, and its pending %s %s may hold rows that a checkpoint has acknowledged. Start the job, which commits them. If no job will resume from that checkpoint, use --force (windrow.flink.allow=rollback)"
              .formatted(pending.action().word(), pending.time()));
    }
  }

  /** Windrow's own services need the lock to publish, and stop for a pending restore. */
  private boolean isRunByHudi(TimelineInstant plan) {
    return plan.state() == State.INFLIGHT
        && (timeline.plan(plan).flatMap(Plan::notes).isEmpty()
            || new Markers(table.storage(), plan.time()).writtenByHudi())
        && !StalledWriteDetector.isStalledService(table, plan);
  }

  WindrowException stillAlive(TimelineInstant pending) {
    return refusal(
        "the %s %s may still be running. Stop its writer. It counts as failed once its heartbeat has lapsed, or without one after %s of silence, which you can lower with --set"
            .formatted(pending.action().word(), pending.time(), TableSettings.STALLED_AFTER.key()));
  }

  /** Refuses indexes that a {@link MetadataTable#resync} cannot bring back. */
  void requireResyncable() {
    for (String index : table.properties().metadataPartitions()) {
      if (index.startsWith("secondary_index")) {
        throw refusal(
            "only Hudi can take its secondary index %s back that far. Drop the index, or leave this to Hudi"
                .formatted(index));
      }
      if (index.equals("record_index")) {
        TableSupport.requireReadable(table);
      }
    }
  }

  /**
   * Where ingestion will resume. Refuses to undo a commit from whose offsets a kept one read on.
   */
  Map<String, Long> offsetsWithout(Set<InstantTime> undone) {
    if (timeline.completedWrites().stream()
        .noneMatch(
            write ->
                undone.contains(write.time())
                    && timeline.metadata(write).extra().containsKey(IngestNotes.KEY))) {
      return Map.of();
    }
    StoredPosition stored = new PositionReader().read(table, timeline.without(undone::contains));
    Map<String, Long> offsets = new TreeMap<>();
    try {
      stored
          .notes()
          .map(IngestNotes::topic)
          .ifPresent(
              topic ->
                  stored
                      .in(topic)
                      .offsets()
                      .forEach(
                          (partition, offset) -> offsets.put(topic + "-" + partition, offset)));
    } catch (UnusablePositionException unusable) {
      throw refusal(
          "ingestion could not go on afterwards. "
              + String.valueOf(unusable.getMessage()).replaceFirst("\\.$", ""));
    }
    return offsets;
  }

  List<String> warnings(List<UndoPlan.Step> steps) {
    return steps.stream().anyMatch(step -> step.state().equals(State.COMPLETED.label()))
            && FlinkJobs.mayResume(table)
        ? List.of(
            "Flink has written this table. Start its jobs without their state, which knows the rows"
                + " and files that go.")
        : List.of();
  }
}
