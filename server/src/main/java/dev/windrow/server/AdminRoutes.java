package dev.windrow.server;

import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import dev.windrow.events.Topic;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.TopicFollower;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.server.api.HttpApi;
import dev.windrow.server.api.HudiCallbackRoute;
import dev.windrow.server.api.PlanActivity;
import dev.windrow.server.api.ServiceStates;
import dev.windrow.server.console.ConsolePages;
import dev.windrow.server.health.HealthMonitor;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.timeline.WatchedTables;
import io.javalin.router.JavalinDefaultRoutingApi;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/** The routes of a process that watches tables: Hudi's callback, the API and the console. */
final class AdminRoutes implements AutoCloseable {
  private final Settings settings;
  private final WatchedTables watcher;
  private final HealthMonitor health;
  private final ServiceStates services;
  private final HttpApi api;
  private final TopicFollower follower;

  AdminRoutes(
      Tables tables,
      WatchedTables watcher,
      TableRoots roots,
      KafkaCluster cluster,
      Outbox outbox,
      MeterRegistry meters) {
    PlanActivity activity = new PlanActivity();
    this.settings = tables.settings();
    this.watcher = watcher;
    this.health = HealthMonitor.start(tables, watcher, meters);
    this.services = new ServiceStates(cluster, watcher, tables.platform());
    this.api = new HttpApi(tables, watcher, roots, outbox, activity, health, services);
    this.follower =
        TopicFollower.start(cluster, List.of(Topic.PLANS, Topic.RESULTS), activity.andThen(health));
  }

  /** Takes a message that this process has sent, from which health learns of a table's changes. */
  void noteSent(Message message) {
    health.accept(message);
  }

  void addRoutes(JavalinDefaultRoutingApi routes) {
    HudiCallbackRoute.addRoute(routes, watcher::prompt, settings);
    ConsolePages.addRoutes(routes);
    api.addRoutes(routes);
  }

  @Override
  public void close() {
    follower.close();
    api.close();
    services.close();
    health.close();
  }
}
