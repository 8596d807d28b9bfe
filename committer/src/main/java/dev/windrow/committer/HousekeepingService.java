package dev.windrow.committer;

import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TableScheduler;
import dev.windrow.services.TableService;
import dev.windrow.services.archival.ArchivalHold;
import dev.windrow.services.archival.ArchivalReport;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.cleaning.Cleaner;
import dev.windrow.services.cleaning.DeletableFiles;
import dev.windrow.services.cleaning.Retention;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.Numbers;
import dev.windrow.table.RefusalLog;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.Tables;
import dev.windrow.table.maintenance.MetadataTableMaintenance;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finishes pending cleans, then maintains the metadata table, then archives the timeline. */
public final class HousekeepingService implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(HousekeepingService.class);
  private static final Duration WHILE_HUDI_CLEANS = Duration.ofSeconds(2);

  private final Tables tables;
  private final Counter deletedFiles;
  private final Counter deletedBytes;
  private final Counter archivedInstants;
  private final TableScheduler scheduler;
  private final RefusalLog refusals;
  private final Map<String, Optional<ArchivalHold.Kind>> lastHolds = new HashMap<>();

  /** It has its own scheduler, so that a failure here does not hold up the commits of plans. */
  public HousekeepingService(Tables tables, MeterRegistry meters, TableScheduler scheduler) {
    this.tables = tables;
    String name = CommitterService.NAME;
    this.refusals =
        new RefusalLog(() -> meters.counter("windrow.table.failures", "service", name).increment());
    this.deletedFiles = meters.counter("windrow.committer.cleaned.files");
    this.deletedBytes = meters.counter("windrow.committer.cleaned.bytes");
    this.archivedInstants = meters.counter("windrow.committer.archived.instants");
    this.scheduler = scheduler;
  }

  /** Whether the service has something to do for this table. Throws if it would refuse. */
  public static boolean hasWork(Table table, Timeline timeline) {
    if (mayStartWork(table)) {
      Retention.requireCertain(table.settings());
    }
    return (Cleaner.finishesPending(table.settings())
            && !Cleaner.pendingOn(timeline).isEmpty()
            && TableSupport.allows(table, timeline, TableOperation.CLEAN))
        || (mayStartWork(table)
            && TableSupport.allows(table, timeline, TableOperation.ARCHIVE)
            && (MetadataTableMaintenance.isDue(table, timeline)
                || (TableService.ARCHIVE.isOn(table.settings())
                    && new Archiver(table).isDue(timeline))));
  }

  @Override
  public void handle(TableMessage message) {
    scheduler.prompt(message.table());
  }

  @Override
  public boolean hasDueWork() {
    return scheduler.hasDueVisit();
  }

  @Override
  public void runDueWork() {
    scheduler.visitDue(this::visit);
  }

  public Optional<TableFailure> tableFailure(String table) {
    return scheduler.tableFailure(table);
  }

  private Optional<Duration> visit(String location) {
    Table table = tables.open(location);
    if (ServingMode.of(table).isObserved()) {
      return Optional.empty();
    }
    if (Cleaner.finishesPending(table.settings())) {
      Retention.requireCertain(table.settings());
      Cleaner cleaner = new Cleaner(table, Transaction.BRIEF_WAIT);
      Timeline timeline = table.readTimeline();
      if (cleaner.isHudiAtWork(timeline)) {
        return Optional.of(WHILE_HUDI_CLEANS);
      }
      refusals.attempt(
          table,
          TableOperation.CLEAN,
          () -> cleaner.finishPending(timeline).forEach(clean -> report(location, clean)));
    }
    if (mayStartWork(table)) {
      Retention.requireCertain(table.settings());
      refusals.attempt(table, TableOperation.ARCHIVE, () -> maintainAndArchive(table));
    }
    return Optional.empty();
  }

  private void maintainAndArchive(Table table) {
    MetadataTableMaintenance.run(table, Transaction.BRIEF_WAIT);
    if (TableService.ARCHIVE.isOn(table.settings())) {
      report(table.location(), new Archiver(table).run(Transaction.BRIEF_WAIT));
    }
  }

  private static boolean mayStartWork(Table table) {
    return (TableService.CLEAN.isOn(table.settings())
            || TableService.ARCHIVE.isOn(table.settings()))
        && !new OperatorRequests(table.storage()).isPaused();
  }

  private void report(String location, Cleaner.Clean clean) {
    DeletableFiles deletions = clean.deletions();
    deletedFiles.increment(deletions.files().size());
    deletedBytes.increment((double) deletions.bytes());
    LOG.info(
        "Completed clean {} of {}: {}, {}.",
        clean.time(),
        location,
        Numbers.count(deletions.files().size(), "file"),
        Numbers.count(deletions.bytes(), "byte"));
  }

  private void report(String location, ArchivalReport archival) {
    archivedInstants.increment(archival.instants().size());
    Optional<ArchivalHold.Kind> hold = archival.hold().map(ArchivalHold::kind);
    boolean isNewHold = !hold.equals(lastHolds.put(location, hold)) && hold.isPresent();
    if (isNewHold || !archival.instants().isEmpty()) {
      LOG.info("{}: {}", location, archival.summary());
    }
  }
}
