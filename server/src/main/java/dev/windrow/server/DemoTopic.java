package dev.windrow.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.SourceClients;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** The topic that the demo ingests. */
public final class DemoTopic implements AutoCloseable {
  private final SourceClients clients;
  private final String name;
  private final Producer<byte[], byte[]> producer;

  /** Creates the topic. */
  public DemoTopic(EmbeddedBroker broker, Settings settings, String name) {
    this.clients = new SourceClients(KafkaCluster.at(broker.address(), settings));
    this.name = name;
    clients.cluster().createMissing(List.of(name));
    this.producer = clients.newProducer();
  }

  /** Returns once the broker has them all. */
  public void send(Stream<String> values) {
    List<Future<RecordMetadata>> answers =
        values
            .map(value -> producer.send(new ProducerRecord<>(name, value.getBytes(UTF_8))))
            .toList();
    answers.forEach(clients::await);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
