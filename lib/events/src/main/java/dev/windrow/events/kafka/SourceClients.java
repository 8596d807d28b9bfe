package dev.windrow.events.kafka;

import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Clients for a user's own topics, with the same settings and security as those of the services.
 */
public record SourceClients(KafkaCluster cluster) {
  private static final Map<String, String> TUNING =
      Map.of(
          // A poll's records are held uncompressed, and each may be as large as a batch.
          "max.poll.records", "256",
          "fetch.max.bytes", Integer.toString(16 << 20),
          "receive.buffer.bytes", "-1",
          // This is how soon a new partition is noticed.
          "metadata.max.age.ms", "10000");

  public String address() {
    return cluster.address();
  }

  /** The name of a topic or group of Windrow's own. */
  public String prefixed(String name) {
    return cluster.settings().get(KafkaSettings.TOPIC_PREFIX) + name;
  }

  public Duration brokerWait() {
    return cluster.brokerWait();
  }

  public Admin newAdmin() {
    return cluster.newAdmin();
  }

  /** A group member that reads no aborted transaction, and never moves to an offset by itself. */
  public Consumer<byte[], byte[]> newMember(String group) {
    Map<String, Object> config =
        cluster
            .configs()
            .member(new Subscription(group, List.of(), TUNING, value -> Optional.empty()));
    config.put("group.id", group);
    config.put("auto.offset.reset", "none");
    config.put("isolation.level", "read_committed");
    return cluster.make(
        () ->
            new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /** A producer whose records are acknowledged by all replicas in sync. */
  public Producer<byte[], byte[]> newProducer() {
    Map<String, Object> config = cluster.configs().producer();
    config.put("acks", "all");
    return cluster.make(
        () -> new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** Explains a client's failure. It is a {@link TransientException} only if waiting may help. */
  public WindrowException failure(Exception thrown) {
    WindrowException failure = cluster.failure(thrown);
    if (!(failure instanceof TransientException) || !KafkaErrors.isRefusal(thrown)) {
      return failure;
    }
    String rights =
        KafkaErrors.has(thrown, AuthorizationException.class)
            ? " Ingestion also needs Describe and Read on its topic."
            : "";
    return new WindrowException(failure.getMessage() + rights, thrown);
  }

  /** Waits for the answer to a request. */
  public <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException failure) {
      throw failure(failure);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped while waiting for Kafka.");
    }
  }

  /** Whether this exception of Kafka's is among the causes of a failure. */
  public static boolean isCausedBy(Exception thrown, Class<? extends Exception> kind) {
    return KafkaErrors.has(thrown, kind);
  }
}
