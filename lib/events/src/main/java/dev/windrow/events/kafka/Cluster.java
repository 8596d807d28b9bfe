package dev.windrow.events.kafka;

import dev.windrow.events.Topic;
import dev.windrow.table.TableSettings;
import dev.windrow.table.TransientException;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A Kafka cluster that has answered and has Windrow's topics. It makes the clients. */
public final class Cluster {
  /** Below this a default broker refuses the session. */
  private static final Duration SHORTEST_SESSION = Duration.ofSeconds(6);

  private final String address;
  private final Settings settings;

  private Cluster(String address, Settings settings) {
    this.address = address;
    this.settings = settings;
  }

  /**
   * Reaches the cluster and creates the topics that are missing.
   *
   * @param address one or more {@code HOST:PORT}, with commas
   */
  public static Cluster connect(String address, Settings settings) {
    Cluster cluster = new Cluster(address, settings);
    cluster.createMissing(Arrays.stream(Topic.values()).map(cluster::nameOf).toList());
    return cluster;
  }

  public String nameOf(Topic topic) {
    return topic.nameUnder(settings.get(KafkaSettings.TOPIC_PREFIX));
  }

  public void createMissing(List<String> topics) {
    String wait = Long.toString(brokerWait().toMillis());
    Map<String, Object> config =
        config(Map.of("request.timeout.ms", wait, "default.api.timeout.ms", wait));
    try (Admin admin = Admin.create(config)) {
      Set<String> existing = admin.listTopics().names().get();
      List<NewTopic> missing =
          topics.stream().filter(name -> !existing.contains(name)).map(this::newTopic).toList();
      for (KafkaFuture<Void> creation : admin.createTopics(missing).values().values()) {
        awaitCreation(creation);
      }
    } catch (ExecutionException | KafkaException failure) {
      throw failure(failure);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped while waiting for Kafka.");
    }
  }

  private static void awaitCreation(KafkaFuture<Void> creation)
      throws ExecutionException, InterruptedException {
    try {
      creation.get();
    } catch (ExecutionException failure) {
      if (!(failure.getCause() instanceof TopicExistsException)) { // Another service was quicker.
        throw failure;
      }
    }
  }

  private NewTopic newTopic(String name) {
    NewTopic topic =
        new NewTopic(
            name,
            Optional.of(settings.get(KafkaSettings.PARTITIONS)),
            settings.get(KafkaSettings.REPLICATION).map(Integer::shortValue));
    return name.equals(nameOf(Topic.TIMELINE))
        ? topic.configs(
            Map.of("retention.ms", "-1", "retention.bytes", "-1", "cleanup.policy", "delete"))
        : topic;
  }

  Duration brokerWait() {
    return settings.get(KafkaSettings.BROKER_WAIT);
  }

  KafkaProducer<String, byte[]> newProducer() {
    long wait = brokerWait().toMillis();
    return new KafkaProducer<>(
        config(
            Map.of(
                "acks", "all",
                "linger.ms", "0",
                "max.block.ms", Long.toString(wait),
                "request.timeout.ms", Long.toString(wait),
                "delivery.timeout.ms", Long.toString(2 * wait))),
        new StringSerializer(),
        new ByteArraySerializer());
  }

  /** A member of a service's group, or with no service a reader that keeps no offsets. */
  KafkaConsumer<String, byte[]> newConsumer(Optional<String> service, Map<String, String> tuning) {
    Map<String, String> defaults = new HashMap<>(tuning);
    long session =
        Math.max(settings.get(TableSettings.LEASE).toMillis(), SHORTEST_SESSION.toMillis());
    defaults.put("session.timeout.ms", Long.toString(session));
    defaults.put("heartbeat.interval.ms", "500");
    defaults.put("fetch.max.wait.ms", "200");
    Map<String, Object> config = config(defaults);
    config.put("auto.offset.reset", "earliest");
    config.put("enable.auto.commit", "false");
    config.put("allow.auto.create.topics", "false");
    config.remove("group.id");
    service.ifPresent(
        name -> config.put("group.id", settings.get(KafkaSettings.TOPIC_PREFIX) + name));
    return new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
  }

  /** Says what a Kafka client's exception means to an operator. */
  TransientException failure(Exception thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new TransientException(
        cause instanceof org.apache.kafka.common.errors.TimeoutException
            ? "The Kafka broker at %s did not answer within %d s. Check that it runs, and the address."
                .formatted(address, brokerWait().toSeconds())
            : "Cannot use the Kafka broker at %s: %s".formatted(address, cause.getMessage()),
        thrown);
  }

  private Map<String, Object> config(Map<String, String> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put("enable.metrics.push", "false");
    config.putAll(settings.under(KafkaSettings.CLIENT_PREFIX));
    config.put("bootstrap.servers", address);
    return config;
  }
}
