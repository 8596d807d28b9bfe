package dev.windrow.events.kafka;

import dev.windrow.events.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Kafka consumer that stays in its group while a batch is handled. Only tasks are fetched
 * meanwhile, into a backlog from which they come one at a time.
 */
final class KafkaInbox implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaInbox.class);

  private final KafkaConsumer<String, byte[]> consumer;
  private final Set<TopicPartition> revokedSinceTaken = new HashSet<>();
  private final Optional<TaskBacklog> backlog;
  private boolean paused;

  KafkaInbox(KafkaCluster cluster, Subscription subscription) {
    backlog =
        subscription.topics().contains(cluster.nameOf(Topic.TASKS))
            ? Optional.of(new TaskBacklog())
            : Optional.empty();
    consumer = cluster.newMember(subscription);
    consumer.subscribe(
        subscription.topics(),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            LOG.debug("The {} has partitions {}", subscription.service(), partitions);
            if (paused) {
              consumer.pause(partitions);
            }
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            // The partitions' next owner sees the unfinished batch again, which is harmless.
            revokedSinceTaken.addAll(partitions);
            backlog.ifPresent(tasks -> tasks.drop(partitions));
          }
        });
  }

  ConsumerRecords<String, byte[]> take(Duration wait) {
    ConsumerRecords<String, byte[]> batch;
    if (backlog.isEmpty()) {
      batch = fetch(wait);
    } else {
      fetchTasks(backlog.get(), backlog.get().size() > 0 ? Duration.ZERO : wait);
      batch = backlog.get().next();
    }
    revokedSinceTaken.clear();
    return batch;
  }

  private ConsumerRecords<String, byte[]> fetch(Duration wait) {
    if (paused) {
      paused = false;
      consumer.resume(consumer.assignment());
    }
    return consumer.poll(wait);
  }

  private void fetchTasks(TaskBacklog tasks, Duration wait) {
    if (tasks.isFull()) {
      pollPaused();
    } else {
      tasks.add(fetch(wait));
    }
  }

  /** Counts the unread messages in this member's partitions, as of its last fetch. */
  long lag() {
    return consumer.assignment().stream()
            .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
            .sum()
        + backlog.map(TaskBacklog::size).orElse(0);
  }

  /** Polls, so that long work causes no rebalance. */
  void keepAlive() {
    backlog.ifPresentOrElse(tasks -> fetchTasks(tasks, Duration.ZERO), this::pollPaused);
  }

  private void pollPaused() {
    paused = true;
    consumer.pause(consumer.assignment());
    consumer.poll(Duration.ZERO);
  }

  /**
   * Commits a batch's offsets. A failed commit only means that the batch comes again. Partitions
   * revoked meanwhile are skipped, since a commit would rewind their new owner.
   */
  void done(ConsumerRecords<String, byte[]> batch) {
    Map<TopicPartition, OffsetAndMetadata> own = new HashMap<>(batch.nextOffsets());
    own.keySet().removeAll(revokedSinceTaken);
    if (!own.isEmpty()) {
      consumer.commitAsync(
          own,
          (offsets, failure) -> {
            if (failure != null) {
              LOG.debug("Did not commit {}", offsets, failure);
            }
          });
    }
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
  }
}
