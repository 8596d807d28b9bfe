package dev.windrow.browser;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.embedded.InlineServices;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.server.ServiceHost;
import dev.windrow.server.ServiceRole;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * Services on a real broker, with a root for tables. Each role has a host of its own, so that they
 * share only Kafka and the tables.
 */
final class Site implements AutoCloseable {
  private static final EmbeddedBroker BROKER = EmbeddedBroker.start(Optional.empty(), 0);

  private static final Schema SCORE =
      SchemaBuilder.record("row").fields().requiredString("id").requiredLong("score").endRecord();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(BROKER::close));
  }

  private final Path root;
  private final Map<String, String> settings = new HashMap<>(TestTable.QUICK);
  private final Map<ServiceRole, ServiceHost> hosts = new EnumMap<>(ServiceRole.class);

  private List<String> named = List.of();

  Site(Path folder) throws IOException {
    root = Files.createDirectories(folder.toRealPath().resolve("lake"));
    set("windrow.topic.prefix", folder.getFileName() + ".");
    set("windrow.topic.partitions", "1");
    set("windrow.table.roots", root.toString());
    set("windrow.timeline.poll.interval", "200ms");
    set("windrow.clustering.execution.strategy", HeldRewrite.NAME);
    set("windrow.http.port", "0");
  }

  Site set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  Path root() {
    return root;
  }

  TestTable table(String folder) throws IOException {
    return table(folder, TableVersion.NINE);
  }

  /** A table that is named after its folder. */
  TestTable table(String folder, TableVersion version) throws IOException {
    TestTable table = new TestTable(root.resolve(folder), version);
    String name = table.root().getFileName().toString();
    Path properties = table.root().resolve(TableProperties.PATH);
    Files.writeString(
        properties,
        Files.readString(properties)
            .replaceAll(
                "(?m)^hoodie.table.checksum=.*$",
                "hoodie.table.checksum=" + TableProperties.checksum("", name))
            .replaceAll("(?m)^hoodie.table.name=.*$", "hoodie.table.name=" + name));
    return table;
  }

  /** A merge-on-read table of keys and scores. */
  TestTable scores() {
    return new TestTable(
        root.resolve("scores"),
        TableVersion.NINE,
        TableSpec.of(SCORE, "id"),
        ClientSettings.TableType.MERGE_ON_READ);
  }

  static void write(TestTable scores, Operation operation, String key, long score) {
    new TableClient(scores.tables(), scores.location(), new InlineServices())
        .write(
            operation,
            List.of(new GenericRecordBuilder(SCORE).set("id", key).set("score", score).build()));
  }

  /** Takes a table away in one step, so that no poll finds a part of it. */
  void drop(TestTable table) throws IOException {
    Files.move(table.root(), root.resolveSibling("dropped-" + table.root().getFileName()));
  }

  void stop(ServiceRole role) {
    Optional.ofNullable(hosts.remove(role)).ifPresent(ServiceHost::close);
  }

  /** Starts the timeline service, in place of an earlier one. */
  Client watch(TestTable... tables) {
    return start(ServiceRole.TIMELINE_SERVICE, BROKER.address(), tables);
  }

  /** Starts the other three. */
  List<Client> work() {
    return Stream.of(ServiceRole.PLANNER, ServiceRole.EXECUTOR, ServiceRole.COMMITTER)
        .map(this::start)
        .toList();
  }

  Client start(ServiceRole role) {
    return start(role, BROKER.address());
  }

  /** Tries again for as long as a new broker is slower than a short {@code windrow.broker.wait}. */
  Client startPatiently(ServiceRole role, String broker, TestTable... watched) {
    return soon().ignoreExceptions().until(() -> start(role, broker, watched), started -> true);
  }

  private Client start(ServiceRole role, String broker, TestTable... watched) {
    stop(role);
    if (role == ServiceRole.TIMELINE_SERVICE) {
      named = Stream.of(watched).map(TestTable::location).toList();
    }
    ServiceHost host =
        ServiceHost.start(
            Set.of(role),
            Tables.onRealStorage(Settings.of(settings), new HudiMetadataTable()).serving(named),
            Stream.of(watched).map(TestTable::location).toList(),
            broker,
            message -> {});
    hosts.put(role, host);
    return new Client(host.address().orElseThrow(), Map.of());
  }

  static org.awaitility.core.ConditionFactory soon() {
    return org.awaitility.Awaitility.await().atMost(Duration.ofMinutes(1)).pollInSameThread();
  }

  @Override
  public void close() {
    hosts.values().parallelStream().forEach(ServiceHost::close);
  }
}
