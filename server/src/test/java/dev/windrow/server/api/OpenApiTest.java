package dev.windrow.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.Outbox;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.server.console.ConsolePages;
import dev.windrow.server.health.HealthMonitor;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.codec.Json;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import dev.windrow.timeline.WatchedTables;
import io.javalin.router.JavalinDefaultRoutingApi;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
  /** Records the arguments of each call, and answers with nothing. */
  private static <T> T recorder(Class<T> type, List<List<Object>> calls) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              calls.add(arguments == null ? List.of() : List.of(arguments));
              return null;
            }));
  }

  @Test
  void descriptionHasExactlyTheRoutesThatAreServed(@TempDir Path root) throws IOException {
    Tables tables = new TestTable(root, TableVersion.NINE).tables();
    List<List<Object>> served = new ArrayList<>();
    TableRoots roots = TableRoots.of(tables.settings(), List.of());
    Outbox outbox = new SentMessages();
    // With no table to watch, nothing connects to this address.
    KafkaCluster cluster = KafkaCluster.at("127.0.0.1:1", tables.settings());
    try (WatchedTables watcher =
            new WatchedTables(tables, cluster, roots, outbox, new SimpleMeterRegistry());
        HealthMonitor health = HealthMonitor.start(tables, watcher, new SimpleMeterRegistry());
        ServiceStates services = new ServiceStates(cluster, watcher, tables.platform());
        HttpApi api =
            new HttpApi(tables, watcher, roots, outbox, new PlanActivity(), health, services);
        InputStream file = ConsolePages.class.getResourceAsStream("openapi.json")) {
      api.addRoutes(recorder(JavalinDefaultRoutingApi.class, served));

      List<String> described =
          Json.parseObject(file.readAllBytes())
              .path("paths")
              .propertyStream()
              .flatMap(
                  path ->
                      path.getValue()
                          .propertyStream()
                          .map(
                              method ->
                                  method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()))
              .toList();

      assertThat(served)
          .isNotEmpty()
          .filteredOn(route -> !route.get(1).equals(JsonRoutes.UNKNOWN))
          .map(route -> route.get(0) + " " + route.get(1))
          .containsExactlyInAnyOrderElementsOf(described);
    }
  }
}
