package dev.windrow.interop;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of JSON records with the ids 0, 1, 2 and so on. Each record's key is its id. */
final class NumberedRecords implements AutoCloseable {
  static final String TOPIC = "numbers";

  /** A record is bad if this divides its id. */
  static final int BAD_EVERY = 97;

  private final Map<String, Object> config;
  private final Admin admin;
  private final KafkaProducer<String, String> producer;
  private long sent;

  NumberedRecords(String broker) throws Exception {
    config = Map.of("bootstrap.servers", broker, "max.in.flight.requests.per.connection", 1);
    admin = Admin.create(config);
    admin.createTopics(List.of(new NewTopic(TOPIC, 4, (short) 1))).all().get();
    producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
  }

  long sent() {
    return sent;
  }

  /** Returns once the broker has acknowledged so many more records. */
  void send(long count) throws Exception {
    List<Future<RecordMetadata>> answers = new ArrayList<>();
    for (long end = sent + count; sent < end; sent++) {
      answers.add(producer.send(new ProducerRecord<>(TOPIC, Long.toString(sent), valueOf(sent))));
    }
    for (Future<RecordMetadata> answer : answers) {
      answer.get();
    }
  }

  private static String valueOf(long id) {
    String good =
        "{\"id\":"
            + id
            + ",\"ts\":"
            + 3 * id
            + ",\"city\":\""
            + (id % 2 == 0 ? "oslo" : "lima")
            + "\"}";
    if (id % BAD_EVERY != 0) {
      return good;
    }
    return switch ((int) (id % 3)) {
      case 0 -> good.substring(0, good.length() - 3);
      case 1 -> good.replace("\"ts\":" + 3 * id, "\"ts\":\"soon\"");
      default -> good.replace("\"id\":" + id, "\"id\":null");
    };
  }

  /** How many members of a group have a partition. */
  long workersOf(String group) throws Exception {
    return admin.describeConsumerGroups(List.of(group)).all().get().get(group).members().stream()
        .filter(member -> !member.assignment().topicPartitions().isEmpty())
        .count();
  }

  /** The ids of the records among the dead letters. */
  Set<Long> deadLetters() {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor("windrow.dead-letters." + TOPIC).stream()
              .map(part -> new TopicPartition(part.topic(), part.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      Set<Long> ids = new TreeSet<>();
      while (partitions.stream().anyMatch(part -> consumer.position(part) < ends.get(part))) {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(letter -> ids.add(Long.valueOf(letter.key())));
      }
      return ids;
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
