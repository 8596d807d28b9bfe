package dev.windrow.planner.worker;

import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.TableWatched;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TableScheduler;
import dev.windrow.services.TableService;
import dev.windrow.services.cleaning.CleanBoundary;
import dev.windrow.services.cleaning.CleanPlanner;
import dev.windrow.services.cleaning.CleanTrigger;
import dev.windrow.services.cleaning.Cleaner;
import dev.windrow.services.cleaning.Retention;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.RefusalLog;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.Tables;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.transaction.Transaction;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The planner's share of housekeeping: it rolls back failed writes, plans cleans, and prompts the
 * committer. A clean that would delete nothing is never planned, so its events lead to no other.
 */
public final class CleanPlanningService implements Service {
  /** What the last decision depended on. A table that is still in this state is skipped. */
  private record Seen(List<TimelineEntry> timeline, InstantTime limit, int settingsRevision) {}

  private final Tables tables;
  private final Outbox outbox;
  private final Counter planned;
  private final TableScheduler scheduler;
  private final RefusalLog refusals;
  private final Map<String, Seen> settled = new HashMap<>();

  /** It has its own scheduler, so that a failure to clean does not hold up other planning. */
  public CleanPlanningService(
      Tables tables, Outbox outbox, MeterRegistry meters, TableScheduler scheduler) {
    this.tables = tables;
    this.refusals =
        new RefusalLog(
            () -> meters.counter("windrow.table.failures", "service", "planner").increment());
    this.outbox = outbox;
    this.planned = meters.counter("windrow.planner.cleans");
    this.scheduler = scheduler;
  }

  /** Whether the service would change this table now. */
  public static boolean hasWork(Table table, Timeline timeline) {
    return TableService.CLEAN.isOn(table.settings())
        && !new OperatorRequests(table.storage()).isPaused()
        && TableSupport.allows(table, timeline, TableOperation.CLEAN)
        && (FailedWriteCleaner.exist(table, timeline)
            || (isDue(table, timeline)
                && !new CleanPlanner(table).proposeSinceLast(timeline).isEmpty()));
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
    int revision = tables.settings().revision();
    Table table = tables.open(location);
    if (ServingMode.of(table).isObserved()) {
      return Optional.empty();
    }
    boolean cleans = TableService.CLEAN.isOn(table.settings());
    if (!(Cleaner.finishesPending(table.settings()) || TableService.ARCHIVE.isOn(table.settings()))
        || new OperatorRequests(table.storage()).isPaused()) {
      return Optional.empty();
    }
    Retention.requireCertain(table.settings());
    Timeline first = table.readTimeline();
    boolean hasFailedWrites = cleans && FailedWriteCleaner.exist(table, first);
    if (hasFailedWrites) {
      refusals.attempt(
          table,
          TableOperation.CLEAN,
          () -> {
            TableSupport.require(table, first, TableOperation.CLEAN);
            FailedWriteCleaner.rollBack(table, Transaction.BRIEF_WAIT);
          });
    }
    Timeline timeline = hasFailedWrites ? table.readTimeline() : first;
    Seen state = new Seen(timeline.entries(), CleanBoundary.of(table, timeline).limit(), revision);
    if (!state.equals(settled.get(location))) {
      if (cleans && isDue(table, timeline)) {
        refusals.attempt(table, TableOperation.CLEAN, () -> plan(table, timeline));
      }
      // The committer, which cleans and archives, does not read the timeline's events.
      outbox.send(List.of(new TableWatched(location, tables.platform().now().toEpochMilli())));
      settled.put(location, state);
    }
    return Optional.empty();
  }

  private void plan(Table table, Timeline timeline) {
    CleanPlanner planner = new CleanPlanner(table);
    planner
        .schedule(planner.proposeSinceLast(timeline), timeline, Transaction.BRIEF_WAIT)
        .ifPresent(time -> planned.increment());
  }

  private static boolean isDue(Table table, Timeline timeline) {
    return Cleaner.pendingOn(timeline).isEmpty() && CleanTrigger.isDue(table, timeline);
  }
}
