package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Query;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.InlineServices;
import dev.windrow.ingest.IngestJob;
import dev.windrow.ingest.IngestWorker;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of JSON records with an {@code id} and a {@code ts}, and the table that it goes into. */
final class IngestedTopic implements AutoCloseable {
  private static final Schema SCHEMA =
      SchemaBuilder.record("event").fields().requiredLong("id").requiredLong("ts").endRecord();

  final String name = "events-" + UUID.randomUUID();
  final Admin admin;
  final MeterRegistry meters = new SimpleMeterRegistry();
  private final String broker;
  private final String location;
  private final Map<String, String> settings = new HashMap<>(TestTable.QUICK);
  private final List<IngestWorker> workers = new ArrayList<>();

  IngestedTopic(String broker, Path table) {
    this.broker = broker;
    this.location = table.toString();
    this.admin = Admin.create(Map.of("bootstrap.servers", broker));
    set("windrow.ingest.group", name);
    set("windrow.topic.partitions", "1");
    set("windrow.kafka.consumer.fetch.max.wait.ms", "20");
  }

  IngestedTopic set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  IngestedTopic createTopic(int partitions, Map<String, String> config) throws Exception {
    admin
        .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(config)))
        .all()
        .get();
    await()
        .ignoreExceptions()
        .until(
            () ->
                admin
                        .listOffsets(Map.of(partition(partitions - 1), OffsetSpec.latest()))
                        .all()
                        .get()
                    != null);
    return this;
  }

  IngestedTopic createTable(String... key) {
    TableSpec spec = TableSpec.of(SCHEMA, key);
    EmbeddedClient.create(location, key.length == 0 ? spec : spec.orderBy("ts"), settings);
    return this;
  }

  TopicPartition partition(int number) {
    return new TopicPartition(name, number);
  }

  KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> config = new HashMap<>(more);
    config.put("bootstrap.servers", broker);
    config.put("max.in.flight.requests.per.connection", 1);
    return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  ProducerRecord<String, String> record(int partition, long id, long ts) {
    return new ProducerRecord<>(
        name, partition, "k" + id, "{\"id\":%d,\"ts\":%d}".formatted(id, ts));
  }

  /** Sends the ids from one up to another. */
  void send(int partition, long from, long until) {
    send(LongStream.range(from, until).mapToObj(id -> record(partition, id, 0)));
  }

  void sendValues(String... values) {
    send(Stream.of(values).map(value -> new ProducerRecord<>(name, 0, "key", value)));
  }

  /** Small records go in one batch, so that a running worker gets them in one poll. */
  void send(Stream<ProducerRecord<String, String>> records) {
    try (KafkaProducer<String, String> producer =
        producer(Map.of("max.request.size", 8 << 20, "linger.ms", 60_000))) {
      List<Future<RecordMetadata>> answers = records.map(producer::send).toList();
      producer.flush();
      assertThat(answers)
          .allSatisfy(answer -> assertThat(answer).succeedsWithin(Duration.ofMinutes(1)));
    }
  }

  /** Runs a command that ingests, until it is idle. */
  Invocation run(String command, String... flags) {
    List<String> words =
        new ArrayList<>(
            List.of(
                command, "--until-idle", "--topic", name, "--table", location, "--kafka", broker));
    settings.forEach((key, value) -> words.addAll(List.of("--set", key + "=" + value)));
    words.addAll(List.of(flags));
    return Invocation.of(words.toArray());
  }

  /** Ingests what there is, which must succeed, and returns the command's output. */
  String ingest(String... flags) {
    Invocation ingest = run("ingest", flags);
    assertThat(ingest.status()).as(ingest.err()).isZero();
    return ingest.out();
  }

  /** Expects ingestion to stop with these words, and returns the name of the loss. */
  String lossAfter(String words, String... flags) {
    Invocation stopped = run("ingest", flags);
    stopped.assertOneMessage(1, words);
    return stopped.err().replaceFirst("(?s).*--accept-loss (\\S+).*", "$1");
  }

  IngestWorker startWorker() {
    IngestWorker worker =
        IngestWorker.start(
            new IngestJob(tables(), location, name, broker, false, new InlineServices()), meters);
    workers.add(worker);
    return worker;
  }

  Table table() {
    return tables().open(location);
  }

  private Tables tables() {
    return Tables.onRealStorage(Settings.of(settings), new HudiMetadataTable());
  }

  List<Long> column(String column) {
    List<Long> values = new ArrayList<>();
    EmbeddedClient.open(location, settings)
        .read(Query.snapshot())
        .forEach(row -> values.add(((Number) row.get(column)).longValue()));
    return values.stream().sorted().toList();
  }

  int commits() {
    return table().readTimeline().completedWrites().size();
  }

  IngestNotes notes() {
    return IngestNotes.latest(table().readTimeline()).orElseThrow();
  }

  ConsumerGroupDescription group() throws Exception {
    return admin.describeConsumerGroups(List.of(name)).all().get().get(name);
  }

  List<ConsumerRecord<String, String>> deadLetters() {
    return read(new TopicPartition("windrow.dead-letters." + name, 0));
  }

  List<ConsumerRecord<String, String>> read(TopicPartition partition) {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", broker, "fetch.max.wait.ms", 20),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      List<ConsumerRecord<String, String>> records = new ArrayList<>();
      while (consumer.position(partition) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    }
  }

  @Override
  public void close() {
    workers.forEach(IngestWorker::close);
    admin.close(Duration.ZERO);
  }
}
