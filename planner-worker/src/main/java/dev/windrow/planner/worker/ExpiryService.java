package dev.windrow.planner.worker;

import dev.windrow.client.WriteConflictException;
import dev.windrow.client.replace.ExpiryPlan;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.client.write.PartitionDrop;
import dev.windrow.client.write.TableServices;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableScheduler;
import dev.windrow.services.TableService;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.RefusalLog;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.Tables;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops expired partitions, and never forces. It judges ages as of the last full hour, so a table
 * with nothing to drop is listed once an hour however often it is written.
 */
final class ExpiryService {
  private static final Logger LOG = LoggerFactory.getLogger(ExpiryService.class);

  /** The pause after a look that left expired partitions in place. */
  private static final Duration WHILE_POSTPONED = Duration.ofMinutes(1);

  /** The committer looks after Windrow's plans, and partitions in Hudi's are postponed. */
  private static final TableServices BESIDE_A_COMMITTER =
      new TableServices() {
        @Override
        public void makeWay(Table table, InstantTime plan) {}

        @Override
        public void finish(Table table, InstantTime plan) {}
      };

  /** A look at a table, which holds for a while unless the settings change. */
  private record Look(Instant since, Duration holdsFor, int settingsRevision) {}

  private final Tables tables;
  private final Counter dropped;
  private final TableScheduler scheduler;
  private final RefusalLog refusals;
  private final Map<String, Look> looks = new HashMap<>();

  /** It has its own scheduler, so that a failure here does not hold up planning. */
  ExpiryService(
      Tables tables, MeterRegistry meters, TableScheduler scheduler, RefusalLog refusals) {
    this.tables = tables;
    this.dropped = meters.counter("windrow.planner.expired.partitions");
    this.scheduler = scheduler;
    this.refusals = refusals;
  }

  /** Whether the service would drop a partition now. It calls back if it would refuse to. */
  static boolean hasWork(Table table, Timeline timeline, Runnable onRefusal) {
    if (!isOn(table)) {
      return false;
    }
    try {
      return !plan(table, new ReplacePlanner(table, timeline, Optional.empty()), lastHour(table))
          .drop()
          .partitions()
          .isEmpty();
    } catch (RefusalException refused) {
      onRefusal.run();
      return false;
    }
  }

  /** Makes no request to storage. */
  void promptIfDue(Table table) {
    Look last = looks.get(table.location());
    boolean holds =
        last != null
            && last.settingsRevision() == tables.settings().revision()
            && !tables.platform().isStale(last.since(), last.holdsFor());
    if (!holds && TableService.EXPIRE.isOn(table.settings())) {
      scheduler.prompt(table.location());
    }
  }

  boolean hasDueWork() {
    return scheduler.hasDueVisit();
  }

  void runDueWork() {
    scheduler.visitDue(this::visit);
  }

  Optional<TableFailure> tableFailure(String table) {
    return scheduler.tableFailure(table);
  }

  private Optional<Duration> visit(String location) {
    int revision = tables.settings().revision();
    Table table = tables.open(location);
    if (isOn(table)) {
      Instant hour = lastHour(table);
      looks.put(location, new Look(tables.platform().now(), WHILE_POSTPONED, revision));
      refusals.attempt(
          table,
          TableOperation.EXPIRE,
          () -> {
            if (expire(table, hour)) {
              looks.put(location, new Look(hour, Duration.ofHours(1), revision));
            }
          });
    }
    return Optional.empty();
  }

  /** Returns whether no expired partition is left. */
  private boolean expire(Table table, Instant hour) {
    while (true) {
      Timeline timeline = table.readTimeline();
      table.requireNoMaintenance(timeline, "expire partitions of");
      ReplacePlanner planner = new ReplacePlanner(table, timeline, Optional.empty());
      ExpiryPlan plan = plan(table, planner, hour);
      ReplaceResult<ReplacePlan> done;
      try {
        done =
            new PartitionDrop(table, BESIDE_A_COMMITTER, Transaction.BRIEF_WAIT)
                .run(planner, plan.drop());
      } catch (WriteConflictException conflict) {
        throw new TransientException(String.valueOf(conflict.getMessage()), conflict);
      }
      done.commit()
          .ifPresent(
              commit -> {
                dropped.increment(done.plan().partitions().size());
                LOG.info(
                    "Dropped the expired partitions {} of {} in replacecommit {}.",
                    done.plan().paths(),
                    table.location(),
                    commit.instant());
              });
      if (done.commit().isEmpty() || plan.postponed().isEmpty() || !isOn(table)) {
        return plan.postponed().isEmpty();
      }
    }
  }

  private static ExpiryPlan plan(Table table, ReplacePlanner planner, Instant hour) {
    ExpiryPlan plan = ExpiryPlan.of(table, planner, hour);
    plan.requireWithinLimit(table);
    return plan;
  }

  private static Instant lastHour(Table table) {
    return table.platform().now().truncatedTo(ChronoUnit.HOURS);
  }

  private static boolean isOn(Table table) {
    return TableService.EXPIRE.isOn(table.settings())
        && ExpirySettings.applyTo(table)
        && !ServingMode.of(table).isObserved()
        && !new OperatorRequests(table.storage()).isPaused();
  }
}
