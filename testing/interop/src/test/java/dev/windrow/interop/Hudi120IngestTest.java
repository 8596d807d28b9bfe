package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.interop.WindrowProcesses.Running;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A topic goes into a merge-on-read table through kills, a zombie, a rebalance and a broker
 * restart, while the services cluster, compact, clean and archive. Logs go to {@code target/logs}.
 */
class Hudi120IngestTest {
  private static final Schema SCHEMA =
      SchemaBuilder.record("number")
          .fields()
          .requiredLong("id")
          .requiredLong("ts")
          .requiredString("city")
          .endRecord();
  private static final String SETTINGS =
      """
      windrow.services=cluster,compact,clean,archive
      windrow.lease=4s
      hoodie.client.heartbeat.interval_in_ms=10000
      windrow.broker.wait=10s
      windrow.topic.partitions=2
      windrow.timeline.poll.interval=300ms
      windrow.ingest.group=workers
      windrow.ingest.commit.interval=700ms
      hoodie.time.generator.max_expected_clock_skew_ms=10
      hoodie.compact.inline.max.delta.commits=3
      hoodie.clean.commits.retained=2
      hoodie.keep.min.commits=3
      hoodie.keep.max.commits=4
      hoodie.write.num.retries.on.conflict.failures=10
      """;

  @TempDir Path folder;
  private WindrowProcesses processes;
  private NumberedRecords topic;
  private TableClient client;
  private Table table;
  private String broker;
  private String operation;
  private long slice;
  private long updates;

  @Test
  @Timeout(value = 8, unit = TimeUnit.MINUTES)
  void hudiReadsEachGoodRecordOnce() throws Exception {
    ingestThroughFaults(20_000, 2, "append");
  }

  @Tag("thorough")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  @ParameterizedTest
  @ValueSource(strings = {"append", "upsert"})
  void hudiReadsEachOfAMillionRecordsOnce(String mode) throws Exception {
    ingestThroughFaults(1_000_000, 6, mode);
  }

  private void ingestThroughFaults(long records, int kills, String mode) throws Exception {
    operation = mode;
    slice = records / (kills + 8);
    Path location = folder.resolve("numbers");
    Path settings = Files.writeString(folder.resolve("windrow.properties"), SETTINGS);
    Map<String, String> own =
        Map.of(
            "hoodie.datasource.write.table.type", "MERGE_ON_READ",
            "windrow.lease", "4s",
            "hoodie.write.num.retries.on.conflict.failures", "10");
    client =
        EmbeddedClient.create(
            location.toString(), TableSpec.of(SCHEMA, "id").partitionBy("city").orderBy("ts"), own);
    table =
        Tables.onRealStorage(Settings.of(own), new HudiMetadataTable()).open(location.toString());
    int port = Ports.free(1).get(0);
    broker = "127.0.0.1:" + port;
    Path logs =
        Files.createDirectories(Path.of("target", "logs", "ingest-" + mode + "-" + records));
    try (WindrowProcesses started = new WindrowProcesses(logs, settings)) {
      processes = started;
      Running kafka = startBroker(port);
      try (NumberedRecords numbers = new NumberedRecords(broker)) {
        topic = numbers;
        Running services = processes.start("run", "--table", location, "--kafka", broker);
        Running first = startWorker("first");
        update();
        for (int kill = 0; kill < kills; kill++) {
          stopInTheMiddleOfWork(first);
          first.kill();
          first = startWorker("first");
          awaitIngested();
          update();
        }

        Running zombie = first;
        stopInTheMiddleOfWork(zombie);
        int logged = zombie.log().length();
        Running second = startWorker("second");
        awaitIngested();
        topic.send(slice);
        zombie.signal("CONT");
        await(
            "the zombie is turned away",
            () -> zombie.log().indexOf("from the table's position", logged) > 0);
        await("both workers have partitions", () -> topic.workersOf("workers") == 2);
        update();

        topic.send(slice);
        kafka.kill();
        kafka = startBroker(port);
        while (topic.sent() < records) {
          topic.send(Math.min(2 * slice, records - topic.sent()));
          awaitIngested();
        }
        awaitEveryService();

        for (Running process : List.of(zombie, second, services)) {
          process.assertStopsCleanly();
        }
        assertThat(topic.deadLetters())
            .containsExactlyElementsOf(
                LongStream.range(0, topic.sent())
                    .filter(id -> id % NumberedRecords.BAD_EVERY == 0)
                    .boxed()
                    .toList());
      }
    }
    assertHudiReadsEachOnce(location, topic.sent());
  }

  private Running startBroker(int port) throws Exception {
    Running kafka =
        processes.start("broker", "--port", port, "--data-dir", folder.resolve("kafka"));
    await("the broker listens", () -> kafka.log().contains("listening on"));
    return kafka;
  }

  /** A worker with a killed one's name replaces it without waiting for its session to end. */
  private Running startWorker(String name) throws IOException {
    return processes.start(
        "ingest",
        "--topic",
        NumberedRecords.TOPIC,
        "--table",
        table.location(),
        "--kafka",
        broker,
        "--op",
        operation,
        "--set",
        "windrow.kafka.consumer.group.instance.id=" + name);
  }

  /** Sends records, and freezes the only worker while a commit of them is pending. */
  private void stopInTheMiddleOfWork(Running worker) throws Exception {
    for (long count = slice; ; count = slice / 10) {
      List<InstantTime> earlier = pendingWrites();
      topic.send(count);
      await(
          "a commit begins",
          () -> !earlier.containsAll(pendingWrites()) || ingested() >= topic.sent());
      worker.signal("STOP");
      if (!earlier.containsAll(pendingWrites())) {
        return;
      }
      worker.signal("CONT");
    }
  }

  private List<InstantTime> pendingWrites() {
    return table.readTimeline().pendingChanges().stream()
        .filter(write -> write.state() == State.INFLIGHT)
        .map(TimelineInstant::time)
        .toList();
  }

  /** Appends write no logs, so another writer gives compaction its work, in a row of its own. */
  private void update() {
    client.write(
        Operation.UPSERT,
        List.of(
            new GenericRecordBuilder(SCHEMA)
                .set("id", -1L)
                .set("ts", ++updates)
                .set("city", "oslo")
                .build()));
  }

  private long ingested() {
    return IngestNotes.latest(table.readTimeline()).map(IngestNotes::records).orElse(0L);
  }

  private void awaitIngested() {
    await("all that was sent is in the table", () -> ingested() >= topic.sent());
  }

  private void awaitEveryService() throws Exception {
    for (int round = 0; !hasHadEveryService(); round++) {
      assertThat(round).as("rounds until each service has run").isLessThan(60);
      update();
      topic.send(10);
      awaitIngested();
    }
  }

  private boolean hasHadEveryService() {
    Set<Action> archived = new HashSet<>();
    table
        .archive()
        .forEachFile(
            time -> true,
            Optional.empty(),
            (file, content) -> {
              if (file.state() == State.COMPLETED) {
                archived.add(file.action());
              }
            });
    Set<Action> all = new HashSet<>(archived);
    table.readTimeline().instants().stream()
        .filter(TimelineInstant::isCompleted)
        .forEach(instant -> all.add(instant.file().action()));
    // On a merge-on-read table, only a compaction completes as a commit.
    return !archived.isEmpty()
        && all.containsAll(List.of(Action.REPLACE_COMMIT, Action.COMMIT, Action.CLEAN));
  }

  private void assertHudiReadsEachOnce(Path location, long sent) throws Exception {
    long good = LongStream.range(0, sent).filter(id -> id % NumberedRecords.BAD_EVERY != 0).count();
    ObjectNode found =
        new HudiTable(Hudi.shared(HudiRelease.V1_2_0), location)
            .query(
                "select count(*) all_rows, count(distinct case when id < %d and id %% %d != 0 and ts = 3 * id then id end) good_ids from $table where id >= 0"
                    .formatted(sent, NumberedRecords.BAD_EVERY))
            .get(0);
    assertThat(found.get("good_ids").asLong()).as("records that arrived").isEqualTo(good);
    assertThat(found.get("all_rows").asLong()).as("rows").isEqualTo(good);
    assertThat(ingested())
        .as("records that commits counted, which an upsert cannot hide")
        .isEqualTo(sent);
  }

  private void await(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(30))
        .ignoreExceptions()
        .failFast(() -> processes.assertNoneFailed())
        .atMost(Duration.ofMinutes(3))
        .until(condition);
  }
}
