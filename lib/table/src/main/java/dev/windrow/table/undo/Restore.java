package dev.windrow.table.undo;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.maintenance.SideFiles;
import dev.windrow.table.metadata.RestoreCodec;
import dev.windrow.table.metadata.RestorePlan;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.metadata.UndoNotes;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.FileRollback;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.Partitions;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Carries out a restore, under the table lock from start to end. Its pending instant keeps readers,
 * writers and services away, also after a kill. Each write's files go before its instant does, so
 * the next run finds what is left.
 */
final class Restore {
  private Restore() {}

  static RestorePlan planOf(TimelineInstant restore, Timeline timeline) {
    return timeline.decode(restore.entries().get(0).file(), RestoreCodec::decodePlan);
  }

  static void run(Transaction transaction, Timeline timeline, UndoPlan plan) {
    Table table = transaction.table();
    Storage storage = table.storage();
    Instant started = table.platform().now();
    if (!plan.resumes()) {
      request(transaction, timeline, plan);
    }
    Timeline fenced = table.readTimeline();
    TimelineInstant restore =
        fenced
            .pendingMaintenance()
            .filter(own -> own.action() == Action.RESTORE)
            .orElseThrow(
                () ->
                    new TransientException(
                        "Another process has finished the restore of %s."
                            .formatted(table.location())));
    InstantFile inflight = InstantFile.inflight(restore.time(), Action.RESTORE);
    if (restore.state() == State.REQUESTED) {
      requireNoNewWrite(transaction, timeline, fenced, restore, plan);
      transaction.publish(inflight, new byte[0]);
    }
    List<UndoPlan.Step> writes = plan.steps().stream().filter(UndoPlan.Step::isWrite).toList();
    writes.forEach(step -> SideFiles.deleteStaging(storage, step.instant()));
    SideFiles.deleteDefinitions(
        storage, writes.stream().map(UndoPlan.Step::instant).collect(toSet()));
    // A committer moves files without the lock, until its staging folder is gone.
    Optional<DataFiles> late =
        timeline.pendingWrites().isEmpty() ? Optional.empty() : Optional.of(new DataFiles(table));
    Map<RollbackPlan, Map<String, Long>> done = new LinkedHashMap<>();
    for (UndoPlan.Step step : plan.steps()) {
      if (step.isWrite()) {
        List<String> files =
            late.map(listing -> listing.namedAfter(step.instant())).orElse(step.files());
        transaction.requireLock();
        done.put(
            new RollbackPlan(restore.time(), step.instant(), step.action(), files),
            new FileRollback(storage, step.instant()).undo(files, step.cancelledLogs()).sizes());
      }
      timeline.instants().stream()
          .filter(
              instant ->
                  instant.time().equals(step.instant())
                      && instant.action().word().equals(step.action()))
          .forEach(transaction::erase);
      SideFiles.deleteMarkersAndHeartbeat(storage, step.instant());
    }
    transaction.completeWithResync(
        inflight,
        RestoreCodec.encodeMetadata(
            restore.time(), done, Duration.between(started, table.platform().now()), storage),
        fenced
            .undoNotes(restore)
            .map(
                notes ->
                    Stream.concat(notes.partitions().stream(), plan.partitions(timeline).stream())
                        .distinct()
                        .toList())
            .orElseGet(() -> Partitions.list(storage)));
  }

  private static void request(Transaction transaction, Timeline timeline, UndoPlan plan) {
    Map<InstantTime, String> writes = new LinkedHashMap<>();
    plan.steps().stream()
        .filter(UndoPlan.Step::isWrite)
        .forEach(step -> writes.put(step.instant(), step.action()));
    transaction.publish(
        InstantFile.requested(transaction.newInstantTime(), Action.RESTORE),
        new UndoNotes(plan.partitions(timeline))
            .addTo(RestoreCodec.encodePlan(new RestorePlan(Optional.of(plan.target()), writes))));
  }

  /**
   * Hudi's writers can begin without the lock. One that did so before it could see the restore
   * wins.
   */
  private static void requireNoNewWrite(
      Transaction transaction,
      Timeline planned,
      Timeline now,
      TimelineInstant restore,
      UndoPlan plan) {
    for (TimelineInstant write : now.instants()) {
      if (write.action().writesData()
          && !planned
              .write(write.time())
              .map(TimelineInstant::file)
              .equals(Optional.of(write.file()))) {
        transaction.remove(restore);
        throw new UndoChecks(transaction.table(), now, plan.kind(), plan.target())
            .stillAlive(write);
      }
    }
  }
}
