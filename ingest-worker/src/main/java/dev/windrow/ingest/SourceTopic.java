package dev.windrow.ingest;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.kafka.SourceClients;
import dev.windrow.table.failure.TransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks the broker about the topic that is ingested. Threads may share it. */
final class SourceTopic implements AutoCloseable {
  private final SourceClients clients;
  private final String name;
  private final Admin admin;

  SourceTopic(SourceClients clients, String name) {
    this.clients = clients;
    this.name = name;
    this.admin = clients.newAdmin();
  }

  String name() {
    return name;
  }

  TopicState describe() {
    try {
      TopicDescription topic =
          requireNonNull(
              clients.await(admin.describeTopics(List.of(name)).allTopicNames()).get(name));
      List<Integer> all = topic.partitions().stream().map(TopicPartitionInfo::partition).toList();
      var earliest = list(all, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
      var stable = list(all, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
      var end = list(all, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
      SortedMap<Integer, TopicState.Bounds> bounds = new TreeMap<>();
      for (int partition : all) {
        bounds.put(
            partition,
            new TopicState.Bounds(
                offsetIn(earliest, partition),
                offsetIn(stable, partition),
                offsetIn(end, partition)));
      }
      return new TopicState(name, topic.topicId().toString(), bounds);
    } catch (TransientException failure) {
      if (SourceClients.isCausedBy(failure, UnknownTopicOrPartitionException.class)) {
        throw new TransientException(
            "The Kafka broker at %s has no topic %s. Check the name, or create the topic."
                .formatted(clients.address(), name),
            failure);
      }
      throw failure;
    }
  }

  /** The offset of each partition's first record from this time on, or its end if it has none. */
  Map<Integer, Long> offsetsAt(Instant time, TopicState state) {
    Map<Integer, Long> offsets = new TreeMap<>();
    boolean isEarliest = !time.isAfter(Instant.EPOCH);
    state
        .partitions()
        .forEach(
            (partition, bounds) ->
                offsets.put(partition, isEarliest ? bounds.earliest() : bounds.stable()));
    if (!isEarliest && !time.equals(Instant.MAX)) {
      var found =
          list(
              offsets.keySet(),
              OffsetSpec.forTimestamp(time.toEpochMilli()),
              IsolationLevel.READ_COMMITTED);
      offsets.replaceAll(
          (partition, end) -> offsetIn(found, partition) < 0 ? end : offsetIn(found, partition));
    }
    return offsets;
  }

  private Future<Map<TopicPartition, ListOffsetsResultInfo>> list(
      Collection<Integer> partitions, OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(new TopicPartition(name, partition), spec));
    return admin.listOffsets(request, new ListOffsetsOptions(isolation)).all();
  }

  private long offsetIn(Future<Map<TopicPartition, ListOffsetsResultInfo>> answer, int partition) {
    return requireNonNull(clients.await(answer).get(new TopicPartition(name, partition))).offset();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
