package dev.windrow.ingest;

import dev.windrow.events.kafka.SourceClients;
import dev.windrow.table.Interrupts;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's consumer. The group decides which partitions it reads, and the table decides from
 * where: a partition stays paused until {@link #seek} has named its offset.
 */
final class GroupMember implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupMember.class);
  private static final Duration COURTESY_WAIT = Duration.ofSeconds(2);

  private final SourceClients clients;
  private final String topic;
  private final Consumer<byte[], byte[]> consumer;
  private boolean isSettled;
  private boolean isReassigned;
  private boolean isPaused = true;
  private Map<Integer, OffsetAndMetadata> published = Map.of();

  /**
   * @param beforeRevoke runs inside a poll, while the partitions are still this member's
   */
  GroupMember(SourceClients clients, String topic, String group, Runnable beforeRevoke) {
    this.clients = clients;
    this.topic = topic;
    this.consumer = clients.newMember(group);
    consumer.subscribe(
        List.of(topic),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            consumer.pause(partitions);
            // Without an offset, the consumer would look for the group's, and fail if it has none.
            partitions.forEach(partition -> consumer.seek(partition, 0));
            isSettled = true;
            isReassigned = true;
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            beforeRevoke.run();
            onPartitionsLost(partitions);
          }

          @Override
          public void onPartitionsLost(Collection<TopicPartition> partitions) {
            isSettled = false;
            isReassigned = true;
          }
        });
  }

  /** This member's partitions, or empty during a rebalance. It clears {@link #isReassigned}. */
  Optional<SortedSet<Integer>> takeAssignment() {
    if (!isSettled) {
      return Optional.empty();
    }
    isReassigned = false;
    published = Map.of();
    SortedSet<Integer> partitions = new TreeSet<>();
    consumer.assignment().forEach(partition -> partitions.add(partition.partition()));
    return Optional.of(partitions);
  }

  boolean isReassigned() {
    return isReassigned;
  }

  /**
   * Moves to these offsets, and has the broker check them against their leader epochs.
   *
   * @return for each partition whose log was truncated below its offset, where that happened
   */
  Map<Integer, Long> seek(Map<Integer, OffsetAndMetadata> offsets) {
    pause();
    offsets.forEach((partition, offset) -> consumer.seek(partitionOf(partition), offset));
    Map<Integer, Long> truncated = new HashMap<>();
    while (true) {
      try {
        for (int partition : offsets.keySet()) {
          consumer.position(partitionOf(partition), clients.brokerWait());
        }
        return truncated;
      } catch (LogTruncationException truncation) {
        offsets.forEach(
            (partition, wanted) -> {
              OptionalLong cut = cutOf(truncation, partition);
              // The failure may be left over from a later offset, at which this member stood
              // before.
              if (cut.isPresent() && cut.getAsLong() < wanted.offset()) {
                truncated.put(partition, cut.getAsLong());
                consumer.seek(partitionOf(partition), cut.getAsLong());
              } else if (cut.isPresent()) {
                consumer.seek(partitionOf(partition), wanted.offset());
              }
            });
      }
    }
  }

  /** A broker that no longer knows the epoch says only that the last record read is gone. */
  private OptionalLong cutOf(LogTruncationException truncation, int partition) {
    OffsetAndMetadata divergence = truncation.divergentOffsets().get(partitionOf(partition));
    Long position = truncation.offsetOutOfRangePartitions().get(partitionOf(partition));
    if (divergence != null) {
      return OptionalLong.of(divergence.offset());
    }
    return position == null ? OptionalLong.empty() : OptionalLong.of(Math.max(0, position - 1));
  }

  Fetched poll(Duration wait) {
    if (isPaused) {
      isPaused = false;
      consumer.resume(consumer.assignment());
    }
    return Fetched.of(consumer.poll(wait));
  }

  /** Stays in the group, and takes no records. */
  void keepAlive(Duration wait) {
    pause();
    try {
      consumer.poll(wait);
    } catch (LogTruncationException truncation) {
      LOG.debug("The next poll or seek will meet this again.", truncation);
    }
  }

  private void pause() {
    isPaused = true;
    consumer.pause(consumer.assignment());
  }

  /** Gives the group the offsets that the table holds, for lag tools. Nothing reads them back. */
  void publish(Map<Integer, OffsetAndMetadata> offsets) {
    if (!offsets.equals(published) && !isReassigned) {
      published = offsets;
      consumer.commitAsync(
          byPartition(offsets),
          (sent, failure) -> {
            if (failure != null) {
              LOG.debug("Did not give the group its offsets {}.", sent, failure);
            }
          });
    }
  }

  /** Like {@link #publish}, for a member that is about to give up its partitions. */
  void publishLast(Map<Integer, OffsetAndMetadata> offsets) {
    try {
      if (!offsets.equals(published) && !isReassigned) {
        published = offsets;
        consumer.commitSync(byPartition(offsets), COURTESY_WAIT);
      }
    } catch (KafkaException failure) {
      LOG.debug("Did not give the group its offsets {}.", offsets, failure);
    }
  }

  private Map<TopicPartition, OffsetAndMetadata> byPartition(
      Map<Integer, OffsetAndMetadata> offsets) {
    Map<TopicPartition, OffsetAndMetadata> named = new HashMap<>();
    offsets.forEach((partition, offset) -> named.put(partitionOf(partition), offset));
    return named;
  }

  private TopicPartition partitionOf(int partition) {
    return new TopicPartition(topic, partition);
  }

  @Override
  public void close() {
    try {
      Interrupts.runDeferred(() -> consumer.close(CloseOptions.timeout(COURTESY_WAIT)));
    } catch (KafkaException failure) {
      LOG.debug("Did not leave the group in good order.", failure);
    }
  }
}
