package dev.windrow.ingest;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.kafka.SourceClients;
import dev.windrow.table.WindrowException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads some of a topic's records, from which a new table takes its columns. */
final class TopicSample {
  private static final int MAX_RECORDS = 1_000;
  private static final long MAX_BYTES = 32 << 20;
  private static final Duration TICK = Duration.ofMillis(100);

  private TopicSample() {}

  /** The first records from this time on, or the newest if there are few of those. */
  static List<ConsumerRecord<byte[], byte[]>> read(
      SourceClients clients, String name, Instant start) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (SourceTopic topic = new SourceTopic(clients, name);
        // It is given its partitions, and so never joins the group.
        Consumer<byte[], byte[]> consumer = clients.newMember(clients.prefixed("ingest"))) {
      TopicState state = topic.describe();
      Map<Integer, Long> starts = topic.offsetsAt(start, state);
      Map<TopicPartition, Long> ends = new HashMap<>();
      state
          .partitions()
          .forEach(
              (partition, bounds) ->
                  ends.put(new TopicPartition(name, partition), bounds.stable()));
      consumer.assign(ends.keySet());
      state
          .partitions()
          .forEach(
              (partition, bounds) ->
                  consumer.seek(
                      new TopicPartition(name, partition),
                      Math.max(
                          bounds.earliest(),
                          Math.min(
                              requireNonNull(starts.get(partition)),
                              bounds.stable() - MAX_RECORDS))));
      long bytes = 0;
      for (long quietPolls = 0;
          records.size() < MAX_RECORDS
              && bytes < MAX_BYTES
              && quietPolls < clients.brokerWait().dividedBy(TICK)
              && ends.entrySet().stream()
                  .anyMatch(end -> consumer.position(end.getKey()) < end.getValue()); ) {
        Fetched fetched = Fetched.of(consumer.poll(TICK));
        records.addAll(fetched.records());
        bytes += fetched.bytes();
        quietPolls = fetched.isEmpty() ? quietPolls + 1 : 0;
      }
    } catch (KafkaException failure) {
      throw clients.failure(failure);
    }
    if (records.isEmpty()) {
      throw new WindrowException(
          "The topic %s has no record from which to learn the table's columns. Send one first, or make the table with windrow create."
              .formatted(name));
    }
    return records;
  }
}
