package dev.windrow.events.kafka;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Asks the broker who is in a service's consumer group, and how far behind it is. Thread-safe. */
public final class ConsumerGroups implements AutoCloseable {
  /** Shorter than the services' own wait, since a person waits for the answer. */
  private static final int WAIT_MILLIS = 3_000;

  /**
   * One service's group.
   *
   * @param hosts the address of each member, as the broker sees it
   * @param lag the messages that the group has not finished with
   */
  public record Group(List<String> hosts, long lag) {}

  private final KafkaCluster cluster;
  private @Nullable Admin client;

  public ConsumerGroups(KafkaCluster cluster) {
    this.cluster = cluster;
  }

  public String brokerAddress() {
    return cluster.address();
  }

  /** Returns the group, or nothing if the broker does not answer. Throws if it refuses. */
  public Optional<Group> of(String service, List<String> topics) {
    String id = cluster.settings().get(KafkaSettings.TOPIC_PREFIX) + service;
    try {
      return Optional.of(new Group(hosts(id), topics.isEmpty() ? 0 : lag(id, topics)));
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof TimeoutException) {
        return Optional.empty();
      }
      throw cluster.failure(failure);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new CancellationException("Stopped while waiting for Kafka.");
    }
  }

  private List<String> hosts(String id) throws ExecutionException, InterruptedException {
    try {
      return admin()
          .describeConsumerGroups(
              List.of(id), new DescribeConsumerGroupsOptions().timeoutMs(WAIT_MILLIS))
          .all()
          .get()
          .values()
          .stream()
          .flatMap(group -> group.members().stream())
          .map(member -> member.host().replaceFirst("^.*/", ""))
          .sorted()
          .toList();
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof GroupIdNotFoundException) {
        return List.of();
      }
      throw failure;
    }
  }

  private long lag(String id, List<String> topics) throws ExecutionException, InterruptedException {
    List<TopicPartition> partitions =
        admin()
            .describeTopics(topics, new DescribeTopicsOptions().timeoutMs(WAIT_MILLIS))
            .allTopicNames()
            .get()
            .values()
            .stream()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(part -> new TopicPartition(topic.name(), part.partition())))
            .toList();
    Map<TopicPartition, OffsetAndMetadata> done =
        admin()
            .listConsumerGroupOffsets(
                id, new ListConsumerGroupOffsetsOptions().timeoutMs(WAIT_MILLIS))
            .partitionsToOffsetAndMetadata()
            .get();
    Map<TopicPartition, Long> starts = offsets(partitions, OffsetSpec.earliest());
    long lag = 0;
    for (Map.Entry<TopicPartition, Long> end :
        offsets(partitions, OffsetSpec.latest()).entrySet()) {
      OffsetAndMetadata committed = done.get(end.getKey());
      long next =
          Math.max(
              starts.getOrDefault(end.getKey(), 0L), committed == null ? 0 : committed.offset());
      lag += Math.max(0, end.getValue() - next);
    }
    return lag;
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which)
      throws ExecutionException, InterruptedException {
    return admin()
        .listOffsets(
            partitions.stream().collect(toMap(partition -> partition, partition -> which)),
            new ListOffsetsOptions().timeoutMs(WAIT_MILLIS))
        .all()
        .get()
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  /** Connects at the first question, since most processes are never asked one. */
  private synchronized Admin admin() {
    if (client == null) {
      client = cluster.newAdmin();
    }
    return client;
  }

  @Override
  public synchronized void close() {
    Optional.ofNullable(client).ifPresent(admin -> admin.close(Duration.ZERO));
  }
}
