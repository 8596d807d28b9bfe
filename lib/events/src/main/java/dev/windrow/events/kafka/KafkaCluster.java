package dev.windrow.events.kafka;

import dev.windrow.events.Topic;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Kafka cluster that holds Windrow's topics, and the factory of its clients. */
public final class KafkaCluster {
  private final String address;
  private final Settings settings;
  private final ClientConfigs configs;
  private final AtomicInteger generation = new AtomicInteger();

  private KafkaCluster(String address, Settings settings) {
    this.address = address;
    this.settings = settings;
    this.configs = new ClientConfigs(address, settings);
  }

  /**
   * Connects to the cluster and creates the topics that are missing.
   *
   * @param address one or more {@code HOST:PORT}, with commas
   */
  public static KafkaCluster connect(String address, Settings settings) {
    KafkaCluster cluster = new KafkaCluster(address, settings);
    cluster.createMissing(cluster.topics());
    return cluster;
  }

  /** Describes a cluster without connecting to it or creating topics. */
  public static KafkaCluster at(String address, Settings settings) {
    return new KafkaCluster(address, settings);
  }

  public String nameOf(Topic topic) {
    return topic.nameUnder(settings.get(KafkaSettings.TOPIC_PREFIX));
  }

  public void createMissing(List<String> topics) {
    try (TopicAdmin admin = new TopicAdmin(this)) {
      admin.ensure(topics);
    }
  }

  List<String> topics() {
    return Arrays.stream(Topic.values()).map(this::nameOf).toList();
  }

  String address() {
    return address;
  }

  Settings settings() {
    return settings;
  }

  Duration brokerWait() {
    return settings.get(KafkaSettings.BROKER_WAIT);
  }

  /** Grows when a topic is recreated. Older clients hold stale partitions and offsets. */
  int generation() {
    return generation.get();
  }

  void renewClients() {
    generation.incrementAndGet();
  }

  Admin newAdmin() {
    return make(() -> Admin.create(configs.admin()));
  }

  KafkaProducer<String, byte[]> newProducer() {
    return make(
        () ->
            new KafkaProducer<>(
                configs.producer(), new StringSerializer(), new ByteArraySerializer()));
  }

  ClientConfigs configs() {
    return configs;
  }

  KafkaConsumer<String, byte[]> newReader() {
    return newConsumer(configs.reader());
  }

  KafkaConsumer<String, byte[]> newMember(Subscription subscription) {
    return newConsumer(configs.member(subscription));
  }

  WindrowException failure(Exception thrown) {
    return KafkaErrors.explain(thrown, address, settings);
  }

  private KafkaConsumer<String, byte[]> newConsumer(Map<String, Object> config) {
    return make(
        () -> new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer()));
  }

  <T> T make(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException failure) {
      throw failure(failure);
    }
  }
}
