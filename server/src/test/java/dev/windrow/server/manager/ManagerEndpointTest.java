package dev.windrow.server.manager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windrow.events.lanes.TableRoots;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.HoodieTableServiceManagerClient;
import org.apache.hudi.common.config.HoodieTableServiceManagerConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagerEndpointTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final List<String> reminded = new CopyOnWriteArrayList<>();
  private final Set<String> opened = ConcurrentHashMap.newKeySet();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Semaphore storage = new Semaphore(1);
  @TempDir Path folder;
  private TestTable table;

  @BeforeEach
  void createTable() {
    table = new TestTable(folder.resolve("lake/trips 1"), TableVersion.NINE);
    table.set("windrow.table.roots", folder.resolve("lake").toString());
  }

  private Optional<ManagerEndpoint> start(Map<String, String> settings) {
    Tables given = table.tables().with(settings);
    Tables tables =
        new Tables(
            given.settings(),
            location -> {
              storage.acquireUninterruptibly();
              storage.release();
              opened.add(location);
              return given.storageAt().apply(location);
            },
            given.platform(),
            given.metadataTable());
    return ManagerEndpoint.start(
        tables,
        TableRoots.of(tables.settings(), List.of()),
        table.location()::equals,
        reminded::add,
        meters);
  }

  private ManagerEndpoint start() {
    return start(Map.of("windrow.manager.port", "0")).orElseThrow();
  }

  private static int get(ManagerEndpoint manager, String path) throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + manager.port() + path);
    return HTTP.send(
            HttpRequest.newBuilder(uri).timeout(Duration.ofMinutes(1)).build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private static String request(String service, Object basePath) {
    return "/v1/hoodie/service/%s?action=REQUEST&db_name&basepath=%s&instant=20240101000000000"
        .formatted(service, URLEncoder.encode(basePath.toString(), UTF_8));
  }

  private void awaitOutcomes(Map<String, Integer> expected) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(
                        meters.find("windrow.manager.requests").counters().stream()
                            .collect(
                                Collectors.toMap(
                                    counter -> counter.getId().getTag("outcome"),
                                    counter -> (int) counter.count())))
                    .isEqualTo(expected));
  }

  @Test
  void itIsOffByDefault() {
    assertThat(start(Map.of())).isEmpty();
  }

  /** Hudi's releases throw in this getter before they send anything, so it alone is replaced. */
  private static final class RepairedConfig extends HoodieTableServiceManagerConfig {
    @Override
    public String getDeployExtraParams() {
      return "";
    }
  }

  @Test
  @Tag("slow")
  void hudisOwnClientHandsOverAPlanWhileTheTableIsLocked() {
    table.commits(2, "a").set("hoodie.table.service.manager.enabled", "true");
    table.set("hoodie.table.service.manager.actions", "compaction,clustering,clean");
    InstantTime plan = table.scheduleAsHudi(table.slices());
    try (ManagerEndpoint manager = start();
        Transaction writers = Transaction.begin(table.open(), Transaction.BRIEF_WAIT)) {
      RepairedConfig config = new RepairedConfig();
      config.setValue("hoodie.table.service.manager.uris", "http://127.0.0.1:" + manager.port());
      HoodieTableServiceManagerClient hudi =
          new HoodieTableServiceManagerClient(
              HoodieTableMetaClient.builder()
                  .setConf(new HadoopStorageConfiguration(new Configuration()))
                  .setBasePath(table.root().toString())
                  .build(),
              config);

      assertThat(hudi.executeCompaction().get()).isEmpty();
      assertThat(hudi.executeClean().get()).isEmpty();
      assertThat(hudi.executeClustering().get()).isEqualTo(plan.text());
      awaitOutcomes(Map.of("taken", 1));
      assertThat(reminded).containsExactly(table.location());
    }
  }

  @Test
  void writerIsAnsweredWhileStorageHangsHoweverManyInstantsItLists() throws Exception {
    try (ManagerEndpoint manager = start()) {
      storage.acquire();
      String instants = "%2C20240101000000001".repeat(10_000);
      assertThat(get(manager, request("compact", folder.resolve("lake/trips 1")) + instants))
          .isEqualTo(200);
      assertThat(reminded).isEmpty();

      storage.release();
      awaitOutcomes(Map.of("taken", 1));
      assertThat(reminded).containsExactly(table.location());
    }
  }

  @Test
  void onlyServicesThatTheWriterHandsOverAreHurried() throws Exception {
    table.set("hoodie.table.service.manager.enabled", "true");
    table.set("hoodie.table.service.manager.actions", "compaction,clean");
    table.set("windrow.services", "cluster");
    try (ManagerEndpoint manager = start()) {
      for (String service : List.of("compact", "cluster", "clean")) {
        assertThat(get(manager, request(service, table.location()))).isEqualTo(200);
      }
      awaitOutcomes(Map.of("service_off", 1, "left_to_writer", 1, "taken", 1));
      assertThat(reminded).hasSize(1);
    }
  }

  @Test
  void otherPathsFailNoWriterAndAreNeverOpened() throws Exception {
    Path outside = folder.resolve("lakehouse");
    Path link =
        Files.createSymbolicLink(folder.resolve("lake/link"), Files.createDirectory(outside));
    Path unserved = folder.resolve("lake/observed");
    try (ManagerEndpoint manager = start()) {
      for (Object path :
          List.of(
              outside,
              link,
              folder + "/lake/../lakehouse",
              table.location() + "/.hoodie/metadata",
              "toy://other/trips",
              "trips\n",
              unserved)) {
        assertThat(get(manager, request("compact", path))).isEqualTo(200);
      }
      awaitOutcomes(Map.of("outside_roots", 6, "not_served", 1));
      assertThat(opened).containsExactly(unserved.toString());
      assertThat(reminded).isEmpty();
    }
  }

  @Test
  void portServesNothingElseAndIsNotShared() throws Exception {
    try (ManagerEndpoint manager = start()) {
      for (String path : List.of("/", "/api/v1/tables", "/metrics")) {
        assertThat(get(manager, path)).isEqualTo(404);
      }
      assertThat(get(manager, request("compact", ""))).isEqualTo(400);
      assertThat(get(manager, request("compact", "/".repeat(4097)))).isEqualTo(400);
      assertThatThrownBy(
              () -> start(Map.of("windrow.manager.port", String.valueOf(manager.port()))))
          .hasMessageContaining("windrow.manager.port: the port is taken");
    }
  }
}
