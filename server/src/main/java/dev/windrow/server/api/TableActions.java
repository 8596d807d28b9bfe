package dev.windrow.server.api;

import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.events.Outbox;
import dev.windrow.services.TableService;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.WatchedTables;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out an operator's action: stores it in the table, and then notifies the services. */
record TableActions(Tables tables, WatchedTables watcher, Outbox outbox) {
  private static final Logger LOG = LoggerFactory.getLogger(TableActions.class);

  record Cancelled(InstantTime instant, boolean cancelled) {}

  void pause(String table) {
    new OperatorRequests(openServed(table, "pause").storage()).pause(tables.platform().now());
    LOG.info("Paused {} through the API.", table);
  }

  void resume(String table) {
    new OperatorRequests(openServed(table, "resume").storage()).resume();
    LOG.info("Resumed {} through the API.", table);
    watcher.remind(table);
  }

  void cluster(String location) {
    Table table = openServed(location, "cluster");
    if (!TableService.CLUSTER.isOn(table.settings())) {
      throw new WindrowException(
          "Cannot cluster %s: windrow.services does not name cluster.".formatted(table.location()));
    }
    Preflight.require(table);
    new OperatorRequests(table.storage()).requestClustering(table.platform().now());
    LOG.info("Asked for a clustering of {} through the API.", location);
    watcher.remind(location);
  }

  /**
   * Cancels a plan. A pause comes first, so that no new plan slips in, and stays only if the plan
   * was cancelled.
   */
  Cancelled cancel(String location, InstantTime plan, boolean andPause) {
    Table table = openServed(location, "cancel a plan of");
    boolean pauses =
        andPause
            && table.readTimeline().isPending(plan)
            && !new OperatorRequests(table.storage()).isPaused();
    if (pauses) {
      pause(location);
    }
    boolean cancelled = false;
    try {
      // The messages are only offered, since a cancel must work while the broker is down.
      cancelled =
          new TableServiceRunner(table, outbox::offer).cancel(plan, /* overridesHudi= */ false);
    } finally {
      if (pauses && !cancelled) {
        resume(location);
      }
    }
    if (cancelled) {
      LOG.info("Cancelled plan {} of {} through the API.", plan, location);
    }
    return new Cancelled(plan, cancelled);
  }

  private Table openServed(String location, String action) {
    Table table = tables.open(location);
    ServingMode mode = ServingMode.of(table);
    if (mode.isObserved()) {
      throw new WindrowException(
          "Cannot %s %s: it is only observed, because %s. Windrow writes nothing to it."
              .formatted(action, location, mode.reason()));
    }
    return table;
  }
}
