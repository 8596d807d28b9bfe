package dev.windrow.events.kafka;

import dev.windrow.events.MessageCodec;
import dev.windrow.events.TableMessage;
import dev.windrow.events.Topic;
import dev.windrow.table.codec.MalformedException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;

/**
 * What one service consumes.
 *
 * @param topics the topics' full names; empty for a service that only polls
 * @param decoder returns empty for an irrelevant record, or throws {@link MalformedException}
 */
public record Subscription(
    String service,
    List<String> topics,
    Map<String, String> tuning,
    Function<byte[], Optional<TableMessage>> decoder) {

  /** Subscribes so that one group member gets all of a table's messages, from every topic. */
  public static Subscription byTable(String service, KafkaCluster cluster, Topic... topics) {
    return new Subscription(
        service,
        Arrays.stream(topics).map(cluster::nameOf).toList(),
        Map.of("partition.assignment.strategy", RangeAssignor.class.getName()),
        Subscription::decodeOwn);
  }

  /** Subscribes to the tasks. {@link TaskPartitioner} relies on the round-robin assignment. */
  public static Subscription toTasks(String service, KafkaCluster cluster) {
    return new Subscription(
        service,
        List.of(cluster.nameOf(Topic.TASKS)),
        Map.of("partition.assignment.strategy", RoundRobinAssignor.class.getName()),
        Subscription::decodeOwn);
  }

  private static Optional<TableMessage> decodeOwn(byte[] value) {
    return MessageCodec.decode(value) instanceof TableMessage message
        ? Optional.of(message)
        : Optional.empty();
  }
}
