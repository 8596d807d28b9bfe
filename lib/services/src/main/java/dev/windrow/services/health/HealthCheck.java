package dev.windrow.services.health;

import dev.windrow.client.read.CommittedFiles;
import dev.windrow.table.Exhaustion;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one definition of a table's health. A check writes nothing, and takes no lock. */
public final class HealthCheck {
  private static final Logger LOG = LoggerFactory.getLogger(HealthCheck.class);
  private static final int MOST_ROUNDS = 3;

  private HealthCheck() {}

  /** Checks the table at a location. Whatever goes wrong becomes a finding. */
  public static TableHealth of(Tables tables, String location) {
    Instant now = tables.platform().now();
    try {
      return of(tables.open(location));
    } catch (CancellationException stopping) {
      throw stopping;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
      return TableHealth.unread(
          location,
          now,
          gone(tables, location, failure).orElseGet(() -> unreadable(location, failure)));
    }
  }

  /**
   * Checks an open table, and throws if it cannot be read. A fault that a clean or a rollback
   * beside the check could explain makes it start again.
   */
  public static TableHealth of(Table table) {
    Table current = table.readOnly();
    for (int round = 1; ; round++) {
      boolean isLast = round == MOST_ROUNDS;
      Instant now = table.platform().now();
      Timeline timeline = current.readTimeline();
      try {
        TableHealth health = examine(table.snapshot(), timeline, now);
        if (health.level() != HealthLevel.PROBLEM
            || isLast
            || !isOutdated(timeline, current.readTimeline())) {
          return health;
        }
      } catch (WindrowException failure) {
        if (isLast || timeline.entries().equals(current.readTimeline().entries())) {
          throw failure;
        }
      }
    }
  }

  /** A write that has ended since has deleted its heartbeat, and would seem to have died. */
  private static boolean isOutdated(Timeline examined, Timeline fresh) {
    return CommittedFiles.mayHaveChanged(examined, fresh)
        || !examined.pendingChanges().stream()
            .map(TimelineInstant::time)
            .allMatch(fresh::isPending);
  }

  private static TableHealth examine(Table table, Timeline timeline, Instant now) {
    InstantCheck instants = new InstantCheck(table, timeline);
    Optional<HealthFinding> undo = instants.unfinishedUndo();
    if (undo.isPresent()) {
      // Halfway through, files and instants are missing that are no loss.
      return TableHealth.unread(table.location(), now, undo.get());
    }
    List<FileSlice> slices = new FileSystemView(table, timeline).latestSlices();
    List<HealthFinding> findings =
        new ArrayList<>(new FileCheck(table, timeline, slices).findings());
    ServiceForecast services = ServiceForecast.of(table, timeline);
    List<HealthFinding> stuck = instants.stuckPlans();
    BacklogCheck backlog = new BacklogCheck(table, timeline, slices);
    Optional<IngestNotes> ingestion = IngestNotes.latest(timeline);
    HealthFigures figures =
        backlog.measure(instants.pendingPlans(), stuck.size(), ingestion.map(IngestFigures::of));
    ingestion.ifPresent(notes -> findings.addAll(new IngestCheck(table, notes).findings()));
    findings.addAll(services.refusals());
    findings.addAll(stuck);
    findings.addAll(instants.failedWrites());
    instants.failedPlan().ifPresent(findings::add);
    instants.indexBuild(!services.proposals().isEmpty()).ifPresent(findings::add);
    findings.addAll(backlog.findings(figures, services));
    return new TableHealth(
        table.location(),
        table.properties().qualifiedName(),
        now,
        findings,
        Optional.of(figures),
        services.work(),
        services.need().scoreFor(table.settings()),
        Observation.of(table));
  }

  private static Optional<HealthFinding> gone(Tables tables, String location, Throwable failure) {
    if (!(failure instanceof WindrowException) || failure instanceof StorageException) {
      return Optional.empty();
    }
    try {
      Storage folder = tables.storageAt().apply(location);
      if (folder.hasFile(TableProperties.PATH)) {
        return Optional.empty();
      }
      String text =
          folder.exists("")
              ? "The table in %s is gone: the folder has no " + TableProperties.PATH + "."
              : "The folder %s is gone.";
      return Optional.of(
          HealthFinding.problem(
              FindingKind.GONE,
              text.formatted(location),
              "Restore it, or stop watching it: take it out of --table, or remove it in the console"
                  + " if it was added there. Under --lake, a table is let go once its folder is"
                  + " deleted or --exclude names it."));
    } catch (WindrowException unknown) {
      return Optional.empty();
    }
  }

  static HealthFinding unreadable(String location, Throwable failure) {
    if (failure instanceof StorageException) {
      return HealthFinding.warning(
          FindingKind.UNREADABLE,
          String.valueOf(failure.getMessage()),
          "This may pass. If it lasts, check the storage and the access to it.");
    }
    if (failure instanceof RefusalException) {
      return HealthFinding.problem(
          FindingKind.REFUSAL,
          String.valueOf(failure.getMessage()),
          "Leave the table out of --table, or name it in --exclude.");
    }
    Optional<String> known =
        failure instanceof WindrowException
            ? Optional.ofNullable(failure.getMessage())
            : Exhaustion.describe(failure);
    if (known.isEmpty()) {
      LOG.error("The check of {} failed.", location, failure);
    }
    return HealthFinding.problem(
        FindingKind.UNREADABLE,
        known.orElseGet(() -> "The check failed: %s.".formatted(failure)),
        "Nothing is done for the table until it can be read.");
  }
}
