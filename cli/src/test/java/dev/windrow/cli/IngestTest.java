package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.cli.output.BaseFileStats;
import dev.windrow.ingest.IngestWorker;
import dev.windrow.server.EmbeddedBroker;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(240)
@Tag("slow")
class IngestTest {
  private static EmbeddedBroker broker;

  @TempDir Path folder;
  private IngestedTopic topic;

  @BeforeAll
  static void startBroker() {
    broker =
        EmbeddedBroker.start(
            Optional.empty(), 0, config -> config.put("log.cleaner.backoff.ms", "100"));
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void nameTopic() {
    topic = new IngestedTopic(broker.address(), folder.resolve("events"));
  }

  @AfterEach
  void stopWorkers() {
    topic.close();
  }

  private static List<Long> ids(long from, long until) {
    return LongStream.range(from, until).boxed().toList();
  }

  private static ConditionFactory patiently() {
    return Awaitility.await().pollInterval(Duration.ofMillis(50)).atMost(Duration.ofMinutes(1));
  }

  private static String header(ConsumerRecord<?, ?> letter, String name) {
    return new String(letter.headers().lastHeader("windrow." + name).value(), UTF_8);
  }

  @Test
  void commitsEverySoManyRecordsAndGoesOnFromTheTableWhateverTheGroupSays() throws Exception {
    topic.createTopic(2, Map.of()).set("windrow.ingest.commit.rows", "100");
    topic.send(0, 0, 150);
    topic.send(1, 150, 250);

    assertThat(topic.ingest("--create")).isEqualTo("Ingested 250 records in 3 commits.\n");
    assertThat(
            topic
                .admin
                .listConsumerGroupOffsets(topic.name)
                .partitionsToOffsetAndMetadata()
                .get()
                .values())
        .map(OffsetAndMetadata::offset)
        .containsExactlyInAnyOrder(150L, 100L);

    topic
        .admin
        .alterConsumerGroupOffsets(topic.name, Map.of(topic.partition(0), new OffsetAndMetadata(7)))
        .all()
        .get();
    assertThat(topic.ingest("--create")).contains("0 records in 0 commits");
    assertThat(topic.commits()).isEqualTo(3);
    assertThat(topic.column("id")).isEqualTo(ids(0, 250));
  }

  @Test
  void goesOnFromTheRestoredPosition() throws Exception {
    topic.createTopic(1, Map.of()).createTable().send(0, 0, 10);
    topic.ingest();
    InstantTime saved = saveLatestCommit();
    topic.send(0, 10, 25);
    topic.ingest();

    restore(saved);

    assertThat(topic.column("id")).isEqualTo(ids(0, 10));
    assertThat(topic.ingest()).contains("15 records");
    assertThat(topic.column("id")).isEqualTo(ids(0, 25));
  }

  @Test
  @Tag("thorough")
  void idleWorkerNoticesARestore() throws Exception {
    topic
        .createTopic(1, Map.of())
        .createTable()
        .set("windrow.ingest.commit.rows", "10")
        .send(0, 0, 10);
    topic.ingest();
    InstantTime saved = saveLatestCommit();
    topic.startWorker();
    topic.send(0, 10, 20);
    patiently().until(() -> topic.commits() == 2);

    restore(saved);

    patiently().atMost(Duration.ofMinutes(2)).until(() -> topic.commits() == 2);
    assertThat(topic.column("id")).isEqualTo(ids(0, 20));
  }

  private InstantTime saveLatestCommit() {
    assertThat(Invocation.of("savepoint", topic.table().location()).status()).isZero();
    return topic.table().readTimeline().with(Action.SAVEPOINT).get(0).time();
  }

  private void restore(InstantTime savepoint) {
    Invocation restore = Invocation.of("restore", topic.table().location(), savepoint, "--yes");
    assertThat(restore.status()).as(restore.err()).isZero();
    assertThat(topic.commits()).isOne();
  }

  @Test
  void badRecordsBecomeDeadLettersWithOriginAndCauseHoweverLarge() throws Exception {
    topic.createTopic(1, Map.of("max.message.bytes", "4000000")).createTable("id");
    topic.sendValues(
        "{\"id\":1,\"ts\":1}",
        "not JSON",
        "{\"ts\":1}",
        "x".repeat(2_000_000),
        "{\"id\":2,\"ts\":1}");

    assertThat(topic.ingest())
        .contains("5 records", "3 of them to windrow.dead-letters." + topic.name);

    assertThat(topic.column("id")).containsExactly(1L, 2L);
    List<ConsumerRecord<String, String>> letters = topic.deadLetters();
    assertThat(letters).map(letter -> header(letter, "offset")).containsExactly("1", "2", "3");
    assertThat(letters.get(0).value()).isEqualTo("not JSON");
    assertThat(letters.get(0).key()).isEqualTo("key");
    assertThat(header(letters.get(0), "topic")).isEqualTo(topic.name);
    assertThat(header(letters.get(1), "cause")).contains("id");
    assertThat(header(letters.get(2), "cut.from")).isEqualTo("2000000");
    assertThat(topic.notes().deadLetters()).isEqualTo(3);
  }

  @Test
  void tooManyBadRecordsStopTheWorkerBeforeItSendsOrPassesThem() throws Exception {
    topic.createTopic(1, Map.of()).createTable();
    topic.sendValues(Collections.nCopies(30, "not JSON").toArray(String[]::new));

    topic.run("ingest").assertOneMessage(1, "30 of the latest 30 records", "offset 0");
    assertThat(topic.commits()).isZero();

    topic.set("windrow.ingest.bad.max.percent", "100").ingest();
    assertThat(topic.deadLetters()).hasSize(30);
    assertThat(topic.ingest()).contains("0 records");
  }

  @Test
  void recordIsNotPassedWhileItsDeadLetterIsRefused() throws Exception {
    topic.createTopic(1, Map.of()).createTable().set("hoodie.write.lock.wait_time_ms", "1");
    String narrow = topic.name + ".narrow";
    topic
        .admin
        .createTopics(
            List.of(new NewTopic(narrow, 1, (short) 1).configs(Map.of("max.message.bytes", "70"))))
        .all()
        .get();
    topic.sendValues("{\"id\":1,\"ts\":1}", "not JSON");

    topic
        .run("ingest", "--dead-letter-topic", narrow)
        .assertOneMessage(1, "Cannot send bad records", narrow);

    assertThat(topic.commits()).isZero();
  }

  @Test
  void offsetsLostToRetentionStopTheWorkerUntilThatLossIsAccepted() throws Exception {
    topic.createTopic(1, Map.of()).createTable().send(0, 0, 10);
    deleteBefore(2);
    topic.ingest();
    topic.send(0, 10, 20);
    deleteBefore(15);

    String loss = topic.lossAfter("offsets 10 to 14");
    topic.ingest("--accept-loss", loss);

    assertThat(topic.column("id"))
        .isEqualTo(Stream.concat(ids(2, 10).stream(), ids(15, 20).stream()).toList());
    assertThat(topic.notes().skips()).singleElement().asString().contains("offsets 10 to 14");
    assertThat(Invocation.of("status", topic.table().location()).out())
        .contains("offsets 10 to 14");
    topic.send(0, 20, 30);
    deleteBefore(25);
    assertThat(topic.lossAfter("offsets 20 to 24", "--accept-loss", loss)).isEqualTo("0:20-25");
  }

  private void deleteBefore(long offset) throws Exception {
    topic
        .admin
        .deleteRecords(Map.of(topic.partition(0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  @Test
  void recreatedTopicStopsARunningWorkerEvenIfItHasTheSameOffsets() throws Exception {
    topic
        .createTopic(1, Map.of())
        .createTable()
        .set("windrow.ingest.commit.interval", "50ms")
        .send(0, 0, 10);
    IngestWorker worker = topic.startWorker();
    patiently().until(() -> topic.commits() == 1);

    topic.admin.deleteTopics(List.of(topic.name)).all().get();
    topic.createTopic(1, Map.of()).send(0, 10, 30);

    patiently()
        .untilAsserted(() -> assertThatThrownBy(worker::isDone).hasMessageContaining("made again"));
    assertThat(topic.column("id")).isEqualTo(ids(0, 10));
    String loss = topic.lossAfter("up to the offsets {0=10}");
    topic.ingest("--accept-loss", loss);
    assertThat(topic.ingest("--accept-loss", loss)).contains("0 records");
    assertThat(topic.column("id")).isEqualTo(ids(0, 30));
    assertThat(topic.notes().skipCount()).isEqualTo(1);
  }

  @Test
  void truncatedLogStopsARunningWorkerAndTheNextEvenIfItHasGrownAgain() throws Exception {
    Path data = folder.resolve("kafka");
    EmbeddedBroker own = EmbeddedBroker.start(Optional.of(data), 0);
    int port = Integer.parseInt(own.address().replaceFirst(".*:", ""));
    try (IngestedTopic cut = new IngestedTopic(own.address(), folder.resolve("cut"))) {
      cut.createTopic(1, Map.of()).createTable().send(0, 0, 10);
      Path segment;
      try (Stream<Path> files = Files.walk(data)) {
        segment =
            files
                .filter(file -> file.toString().matches(".*" + cut.name + "-0/\\d+\\.log"))
                .findFirst()
                .orElseThrow();
      }
      byte[] flushed = Files.readAllBytes(segment);
      cut.send(0, 10, 15);
      IngestWorker worker = cut.set("windrow.ingest.commit.rows", "15").startWorker();
      patiently().until(() -> cut.commits() == 1);
      own.close();
      Files.write(segment, flushed);
      own = EmbeddedBroker.start(Optional.of(data), port);
      patiently()
          .untilAsserted(() -> assertThatThrownBy(worker::isDone).hasMessageContaining("0:15-10"));
      cut.send(0, 15, 25);

      cut.ingest("--accept-loss", cut.lossAfter("no longer has the offsets 10 to 14"));

      assertThat(cut.column("id")).isEqualTo(ids(0, 25));
    } finally {
      own.close();
    }
  }

  @Test
  void abortedAndOpenTransactionsAreNotReadAndTheirMarkersAreNoLoss() throws Exception {
    topic.createTopic(1, Map.of()).createTable();
    try (KafkaProducer<String, String> producer =
        topic.producer(Map.of("transactional.id", topic.name))) {
      producer.initTransactions();
      for (long id = 0; id < 5; id++) {
        producer.beginTransaction();
        producer.send(topic.record(0, id, 0)).get();
        if (id == 4) {
          topic.ingest();
          assertThat(topic.column("id")).containsExactly(0L, 2L);
          deleteBefore(8);
        }
        if (id % 2 == 0) {
          producer.commitTransaction();
        } else {
          producer.abortTransaction();
        }
      }
    }
    patiently().until(() -> topic.ingest().contains("1 record "));
    assertThat(topic.column("id")).containsExactly(0L, 2L, 4L);
  }

  @Test
  void gapsOfACompactedTopicAreNoLoss() throws Exception {
    topic
        .createTopic(
            1,
            Map.of(
                "cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"))
        .createTable("id")
        .send(0, 0, 5);
    topic.ingest();
    for (long ts = 1; ts <= 3; ts++) {
      long version = ts;
      topic.send(LongStream.range(0, 5).mapToObj(id -> topic.record(0, id, version)));
    }
    patiently().until(() -> topic.read(topic.partition(0)).get(0).offset() >= 10);

    topic.ingest();

    assertThat(topic.column("ts")).containsExactly(3L, 3L, 3L, 3L, 3L);
  }

  @Test
  void startAtTheLatestOffsetIsStoredAtOnceAndNeverAppliedAgain() throws Exception {
    topic.createTopic(1, Map.of()).createTable().send(0, 0, 5);
    topic.ingest("--start", "latest");
    topic.send(0, 5, 8);
    topic.ingest("--start", "latest");
    assertThat(topic.column("id")).isEqualTo(ids(5, 8));
  }

  @Test
  void startAtATimeBeginsWithTheFirstRecordFromThen() throws Exception {
    topic.createTopic(2, Map.of()).createTable().send(1, 0, 5);
    Instant time = Instant.now().plusSeconds(60);
    topic.send(0, 5, 8);
    topic.send(
        Stream.of(
            new ProducerRecord<>(topic.name, 0, time.toEpochMilli(), "k", "{\"id\":8,\"ts\":0}")));
    topic.ingest("--start", time.toString());
    assertThat(topic.column("id")).containsExactly(8L);
  }

  @Test
  void runningWorkerPicksUpANewPartitionAndMakesNoCommitWhileIdle() throws Exception {
    topic.createTopic(1, Map.of()).createTable().set("windrow.ingest.commit.interval", "20ms");
    topic.set("windrow.kafka.metadata.max.age.ms", "500").send(0, 0, 5);
    IngestWorker worker = topic.startWorker();
    patiently().until(() -> topic.commits() == 1);

    topic.admin.createPartitions(Map.of(topic.name, NewPartitions.increaseTo(2))).all().get();
    topic.send(1, 5, 9);

    patiently().until(() -> topic.column("id").equals(ids(0, 9)));
    worker.close();
    assertThat(topic.commits()).isEqualTo(2);
    assertThat(topic.meters.get("windrow.ingest.records").counter().count()).isEqualTo(9);
    assertThat(topic.meters.get("windrow.ingest.lag").gauge().value()).isZero();
  }

  @Test
  void workerStaysInItsGroupWhileItsWriterWaitsForTheLock() throws Exception {
    topic
        .createTopic(1, Map.of())
        .createTable()
        .set("windrow.kafka.consumer.max.poll.interval.ms", "2000");
    topic.send(
        LongStream.range(0, 60)
            .mapToObj(
                id ->
                    new ProducerRecord<>(
                        topic.name, "{\"id\":%d,%s\"ts\":0}".formatted(id, " ".repeat(500_000)))));
    IngestWorker worker;
    try (Transaction held = Transaction.begin(topic.table(), Duration.ofSeconds(10))) {
      worker = topic.startWorker();
      // The lag shows once the worker has read its position, during which it does not poll.
      patiently().until(() -> topic.meters.get("windrow.ingest.lag").gauge().value() > 0);
      patiently().ignoreExceptions().until(() -> topic.group().groupState() == GroupState.STABLE);
      List<MemberDescription> members = List.copyOf(topic.group().members());
      patiently()
          .during(Duration.ofSeconds(3))
          .until(() -> List.copyOf(topic.group().members()).equals(members));
      assertThat(topic.meters.get("windrow.ingest.lag").gauge().value()).isEqualTo(60);
    }
    worker.close();

    assertThat(topic.column("id"))
        .as("a stop commits what was read, which is not all")
        .hasSizeBetween(1, 59);
    topic.ingest();
    assertThat(topic.column("id")).isEqualTo(ids(0, 60));
  }

  @Test
  void twoWorkersThatUpsertTheSameKeysBothGetOnAndLeaveTheNewestRows() throws Exception {
    topic.createTopic(2, Map.of()).createTable("id");
    topic.set("windrow.ingest.commit.rows", "50").set("windrow.ingest.commit.interval", "1s");
    List<IngestWorker> workers = List.of(topic.startWorker(), topic.startWorker());
    patiently()
        .ignoreExceptions()
        .until(
            () ->
                topic.group().members().stream()
                        .filter(member -> member.assignment().topicPartitions().size() == 1)
                        .count()
                    == 2);

    topic.send(
        LongStream.range(0, 400).mapToObj(n -> topic.record((int) (n / 20 % 2), n % 20, n / 20)));

    patiently().ignoreExceptions().until(() -> topic.notes().records() >= 400);
    workers.forEach(IngestWorker::close);
    assertThat(topic.column("id")).isEqualTo(ids(0, 20));
    assertThat(topic.column("ts")).containsOnly(19L);
    assertThat(topic.notes().records()).isEqualTo(400);
  }

  @Test
  void runIngestsBesideTheServicesAndLeavesTheTableClustered() throws Exception {
    topic.createTopic(1, Map.of()).set("windrow.ingest.commit.rows", "10").send(0, 0, 40);

    Invocation run = topic.run("run", "--create");

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).contains("Ingested 40 records in 4 commits.");
    assertThat(BaseFileStats.of(topic.table()).files()).isEqualTo(1);
    assertThat(topic.column("id")).isEqualTo(ids(0, 40));
  }

  @Test
  void whatCannotWorkIsRefusedInOneMessage() throws Exception {
    topic.run("ingest", "--create", "--op", "upsert").assertOneMessage(2, "create --key");
    assertThat(folder.resolve("events")).doesNotExist();
    topic.createTable();
    topic.run("ingest").assertOneMessage(1, "has no topic " + topic.name);
    topic.run("ingest", "--start", "yesterday").assertOneMessage(2, "earliest, latest");
    topic.run("ingest", "--dead-letter-topic", topic.name).assertOneMessage(2, "cannot go to");
    topic.run("ingest", "--format", "avro").assertOneMessage(2, "need their schema");
    topic.run("ingest", "--op", "upsert").assertOneMessage(1, "key");
    assertThat(topic.run("ingest", "--topic", "a,b").status()).isEqualTo(2);
  }
}
