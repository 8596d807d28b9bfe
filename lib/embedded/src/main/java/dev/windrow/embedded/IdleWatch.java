package dev.windrow.embedded;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.Planner;
import dev.windrow.planner.Trigger;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.TableLocks;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells when all four services have nothing left to do. It asks the tables and not the topics,
 * since a lost message would make a busy pipeline look idle.
 */
public final class IdleWatch {
  private final Tables tables;
  private final List<String> locations;
  private final Set<String> failed = ConcurrentHashMap.newKeySet();

  public IdleWatch(Tables tables, List<String> locations) {
    this.tables = tables;
    this.locations = locations.stream().map(tables::canonical).toList();
  }

  /** To be shown what the services send. A table whose plan fails is not waited for again. */
  public void observe(Message message) {
    if (message instanceof PlanEnded ended && ended.ending() == Ending.FAILED) {
      failed.add(ended.table());
    }
  }

  /** Whether each table has failed, or has every instant published and nothing due or pending. */
  public boolean isIdle(ServiceHost host) {
    return locations.stream().allMatch(table -> hasFailed(table, host) || isIdle(table, host));
  }

  /** Whether any table was given up on. The services have logged why. */
  public boolean hasFailures() {
    return !failed.isEmpty();
  }

  private boolean hasFailed(String table, ServiceHost host) {
    Duration patience = tables.settings().get(TableSettings.LOCK_WAIT);
    if (host.troubles(table).stream()
        .anyMatch(
            trouble ->
                trouble.isLogged()
                    && (trouble.permanent()
                        || tables.platform().isStale(trouble.since(), patience)))) {
      failed.add(table);
    }
    return failed.contains(table);
  }

  private boolean isIdle(String location, ServiceHost host) {
    try {
      Table table = tables.open(location);
      Timeline timeline = table.readTimeline();
      return host.hasPublished(location, timeline)
          && timeline.pendingOwnPlans().isEmpty()
          && Staging.all(table.storage()).isEmpty()
          && !TableLocks.isHeldByWindrow(table)
          && (!Trigger.of(table, timeline).isDue()
              || new Planner(table).propose(timeline).isEmpty());
    } catch (WindrowException trouble) {
      return false; // A service meets the same trouble, and reports it.
    }
  }
}
