package dev.windrow.processes;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.Message;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A deployment's topics, through plain clients that create and mend nothing. */
final class Topics implements AutoCloseable {
  private final String prefix;
  private final Map<String, Object> config = new HashMap<>();
  private final Admin admin;

  Topics(String address, Deployment deployment) {
    prefix = deployment.settings().given("windrow.topic.prefix").orElseThrow();
    config.putAll(deployment.settings().under("windrow.kafka."));
    config.remove("group.protocol");
    config.put("bootstrap.servers", address);
    config.put("allow.auto.create.topics", "false");
    admin = Admin.create(config);
  }

  Admin admin() {
    return admin;
  }

  String name(Topic topic) {
    return topic.nameUnder(prefix);
  }

  List<String> names() {
    return Stream.of(Topic.values()).map(this::name).toList();
  }

  String group(String service) {
    return prefix + service;
  }

  int partitions(Topic topic) throws Exception {
    return admin
        .describeTopics(List.of(name(topic)))
        .allTopicNames()
        .get()
        .get(name(topic))
        .partitions()
        .size();
  }

  Config auditLogSettings() throws Exception {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name(Topic.TIMELINE));
    return admin.describeConfigs(List.of(topic)).all().get().get(topic);
  }

  void awaitMembers(String service, int count) {
    Waiting.untilAsserted(
        () -> {
          ConsumerGroupDescription group =
              admin.describeConsumerGroups(List.of(group(service))).all().get().get(group(service));
          assertThat(group.members()).hasSize(count);
          assertThat(group.groupState())
              .isEqualTo(count == 0 ? GroupState.EMPTY : GroupState.STABLE);
        });
  }

  /** The offsets that a service's group has committed. */
  Map<TopicPartition, Long> offsets(String service) throws Exception {
    return admin
        .listConsumerGroupOffsets(group(service))
        .partitionsToOffsetAndMetadata()
        .get()
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  /** Waits until a service has committed all that is on a topic now. */
  void awaitConsumed(String service, Topic topic) {
    long records = values(topic).size();
    Waiting.untilAsserted(
        () ->
            assertThat(
                    offsets(service).entrySet().stream()
                        .filter(entry -> entry.getKey().topic().equals(name(topic)))
                        .mapToLong(Map.Entry::getValue)
                        .sum())
                .isGreaterThanOrEqualTo(records));
  }

  void produce(Topic topic, List<byte[]> values) throws Exception {
    try (KafkaProducer<byte[], byte[]> producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      for (byte[] value : values) {
        producer.send(new ProducerRecord<>(name(topic), value)).get();
      }
    }
  }

  /** Every value, in order within each partition. */
  List<byte[]> values(Topic topic) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(name(topic)).stream()
              .map(part -> new TopicPartition(part.topic(), part.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<byte[]> values = new ArrayList<>();
      while (partitions.stream().anyMatch(part -> consumer.position(part) < ends.get(part))) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
      }
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      return values;
    }
  }

  <T extends Message> List<T> read(Topic topic, Class<T> type) {
    return values(topic).stream()
        .map(MessageCodec::decode)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** The names of a table's instant files in the audit log, with any repeats. */
  List<String> published(Sample sample) {
    String table = sample.table().location();
    return read(Topic.TIMELINE, TimelineMessage.InstantChanged.class).stream()
        .filter(event -> event.table().equals(table))
        .map(TimelineMessage.InstantChanged::fileName)
        .toList();
  }

  void awaitPublished(Sample sample) {
    Waiting.untilAsserted(() -> assertThat(published(sample)).containsAll(sample.timelineNames()));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
