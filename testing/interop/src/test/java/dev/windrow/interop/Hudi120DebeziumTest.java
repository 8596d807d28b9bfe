package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.server.EmbeddedBroker;
import dev.windrow.testkit.ChangeEvents;
import dev.windrow.testkit.ChangeEvents.Connector;
import dev.windrow.testkit.ChangeEvents.Event;
import dev.windrow.testkit.ChangeHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A Debezium topic goes through a real broker and the command, and Hudi reads the source's rows.
 */
class Hudi120DebeziumTest {
  private static EmbeddedBroker broker;

  @TempDir Path folder;

  @BeforeAll
  static void startBroker() {
    broker = EmbeddedBroker.start(Optional.empty(), 0);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL,MERGE_ON_READ", "MYSQL,COPY_ON_WRITE"})
  void lateUpdatesAndDeletesEndEqualToTheSource(Connector connector, String type) throws Exception {
    String topic = connector + "." + type;
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
      admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1))).all().get();
    }
    ChangeHistory history = ChangeHistory.of(connector, 7, 400);
    List<Event> events = history.events();
    int cut = events.size() * 3 / 4;

    ingest(topic, type, events.subList(0, cut));
    if (type.equals("MERGE_ON_READ")) {
      assertThat(WindrowCli.succeed("compact", folder).output())
          .doesNotContain("Nothing to compact");
    }
    ingest(topic, type, events.subList(cut, events.size()));

    assertThat(
            new HudiTable(Hudi.shared(HudiRelease.V1_2_0), folder)
                .query("select concat_ws(' ', id, amount, note) as row from $table"))
        .extracting(row -> row.path("row").asText())
        .containsExactlyInAnyOrderElementsOf(history.rows());
  }

  private void ingest(String topic, String type, List<Event> events) throws Exception {
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.address()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      for (Event event : events) {
        var unused =
            producer.send(
                new ProducerRecord<>(
                    topic,
                    ChangeEvents.json(event.key(), true),
                    ChangeEvents.json(event.value(), true)));
      }
    }
    WindrowCli.succeed(
        "ingest",
        "--topic=" + topic,
        "--table=" + folder,
        "--kafka=" + broker.address(),
        "--format=debezium",
        "--create",
        "--until-idle",
        "--set=hoodie.datasource.write.table.type=" + type,
        "--set=windrow.ingest.commit.rows=120",
        "--set=windrow.ingest.bad.max.percent=0");
  }
}
