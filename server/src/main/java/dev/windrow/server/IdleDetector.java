package dev.windrow.server;

import dev.windrow.committer.HousekeepingService;
import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.TableFailure;
import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.events.lanes.MonitoredJob;
import dev.windrow.events.lanes.TableWorkerPool;
import dev.windrow.planner.worker.CleanPlanningService;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.TableLocks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects when all four services have nothing left to do. It reads the tables and not the topics,
 * since a lost message would make a busy pipeline look idle.
 */
public final class IdleDetector implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IdleDetector.class);

  /** A failed plan quarantines its files and the next takes the rest, up to this many times. */
  private static final int MAX_FAILED_PLANS = 3;

  private final Map<String, Set<InstantTime>> failedPlans = new ConcurrentHashMap<>();
  private final Tables tables;
  private final List<String> locations;
  private final Set<String> failed = ConcurrentHashMap.newKeySet();
  private volatile boolean hasRefusal;
  private final TableWorkerPool pool = new TableWorkerPool("idle");
  private int busyIndex;

  public IdleDetector(Tables tables, List<String> locations) {
    this.tables = tables;
    this.locations = locations.stream().map(tables::canonical).toList();
  }

  /** Counts failed plans. The host calls this with each message that the services send. */
  public void observe(Message message) {
    if (message instanceof PlanEnded ended && ended.hasFailure()) {
      failedPlans
          .computeIfAbsent(ended.table(), table -> ConcurrentHashMap.newKeySet())
          .add(ended.plan());
    }
  }

  /** Whether each table has failed, or has every instant published and nothing due or pending. */
  public boolean isIdle(ServiceHost host) {
    // Start with the table that was busy last time, so that idle ones are not read repeatedly.
    for (int asked = 0; asked < locations.size(); asked++) {
      String table = locations.get(busyIndex);
      if (!hasFailed(table, host) && !isIdleWithinTimeout(table, host)) {
        return false;
      }
      busyIndex = (busyIndex + 1) % locations.size();
    }
    return true;
  }

  /** Whether a plan failed or was refused, or any table or file was given up on. */
  public boolean hasFailures() {
    return !failed.isEmpty()
        || hasRefusal
        || !failedPlans.isEmpty()
        || locations.stream().anyMatch(this::hasQuarantinedFiles)
        || locations.stream().anyMatch(this::hasFailedCompaction);
  }

  private boolean hasFailedCompaction(String location) {
    Table table = tables.open(location);
    return table.readTimeline().pendingOwnPlans().stream()
        .anyMatch(plan -> PlanRetry.afterFailure(table, plan.time()).isPresent());
  }

  /** A failed compaction stays pending, but does not count as work until its next retry. */
  private static boolean isBackingOff(Table table, InstantTime plan) {
    return PlanRetry.afterFailure(table, plan)
        .filter(retry -> retry.isBackingOff(table) || retry.failures() >= MAX_FAILED_PLANS)
        .isPresent();
  }

  private boolean hasQuarantinedFiles(String location) {
    Table table = tables.open(location);
    List<Quarantine> quarantines = Quarantine.on(table);
    for (Quarantine quarantine : quarantines) {
      String files = Numbers.count(quarantine.files().size(), "file");
      LOG.warn("{} has {} {}", location, files, quarantine.describe(table));
    }
    return !quarantines.isEmpty();
  }

  private boolean hasFailed(String table, ServiceHost host) {
    Duration timeout = tables.settings().get(TableSettings.LOCK_WAIT);
    if (host.failures(table).stream()
        .filter(TableFailure::isLogged)
        .anyMatch(last -> last.permanent() || tables.platform().isStale(last.since(), timeout))) {
      failed.add(table);
    }
    return failed.contains(table)
        || failedPlans.getOrDefault(table, Set.of()).size() >= MAX_FAILED_PLANS;
  }

  private boolean isIdleWithinTimeout(String location, ServiceHost host) {
    Duration timeout = tables.settings().get(DispatcherSettings.HANG_AFTER);
    MonitoredJob<Boolean> answer = pool.submit(() -> isIdle(location, host));
    if (answer.await(timeout)) {
      return answer.result();
    }
    LOG.error("The storage of {} has not answered for {} s.", location, timeout.toSeconds());
    failed.add(location);
    return false;
  }

  private boolean isIdle(String location, ServiceHost host) {
    try {
      Table table = tables.open(location);
      Timeline timeline = table.readTimeline();
      return host.hasPublished(location, timeline)
          && timeline.pendingOwnPlans().stream().allMatch(plan -> isBackingOff(table, plan.time()))
          && Staging.all(table.storage()).stream()
              .allMatch(
                  folder -> timeline.isPending(folder.plan()) && isBackingOff(table, folder.plan()))
          && !TableLocks.isHeldByWindrow(table)
          && !HousekeepingService.hasWork(table, timeline)
          && !CleanPlanningService.hasWork(table, timeline)
          && !PlannerService.hasWork(table, timeline, () -> hasRefusal = true);
    } catch (RefusalException refusal) {
      failed.add(location);
      return false;
    } catch (RuntimeException tableFailure) {
      return false; // A service meets the same failure, and reports it.
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
