package dev.windrow.events.kafka;

import dev.windrow.events.Message;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.Outbox;
import dev.windrow.events.RewriteTask;
import dev.windrow.events.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends messages to their topics. Thread-safe. */
public final class KafkaOutbox implements Outbox, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaOutbox.class);

  private final Cluster cluster;
  private final MeterRegistry meters;
  private final KafkaProducer<String, byte[]> producer;

  public KafkaOutbox(Cluster cluster, MeterRegistry meters) {
    this.cluster = cluster;
    this.meters = meters;
    this.producer = cluster.newProducer();
  }

  @Override
  public void send(List<? extends Message> messages) {
    try {
      Map<RewriteTask, Integer> partitions = spreadTasks(messages);
      List<Future<RecordMetadata>> receipts = new ArrayList<>();
      for (Message message : messages) {
        Future<RecordMetadata> receipt =
            producer.send(
                record(message, message instanceof RewriteTask task ? partitions.get(task) : null));
        if (receipt.isDone()) {
          receipt.get(); // With the broker away, each further message would wait just as long.
        }
        receipts.add(receipt);
      }
      for (Future<RecordMetadata> receipt : receipts) {
        meters.counter("windrow.messages.sent", "topic", receipt.get().topic()).increment();
      }
    } catch (ExecutionException | KafkaException failure) {
      throw cluster.failure(failure);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped while sending to Kafka.");
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody misses an offered message.
  public void offer(Message message) {
    try {
      producer.send(record(message, null));
    } catch (KafkaException failure) {
      LOG.debug("Dropped {}", message, failure);
    }
  }

  private Map<RewriteTask, Integer> spreadTasks(List<? extends Message> messages) {
    List<RewriteTask> tasks =
        messages.stream()
            .filter(RewriteTask.class::isInstance)
            .map(RewriteTask.class::cast)
            .toList();
    return tasks.isEmpty()
        ? Map.of()
        : TaskSpread.over(producer.partitionsFor(cluster.nameOf(Topic.TASKS)).size(), tasks);
  }

  private ProducerRecord<String, byte[]> record(Message message, @Nullable Integer partition) {
    return new ProducerRecord<>(
        cluster.nameOf(message.destination()),
        partition,
        message.key(),
        MessageCodec.encode(message));
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
  }
}
