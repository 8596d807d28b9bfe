package dev.windrow.events.kafka;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.RewriteTask;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The tasks that an executor has fetched and not yet begun. Each table gets an equal share of the
 * executor by bytes, so a small table waits for one group of a huge plan, and not for the plan.
 */
final class TaskBacklog {
  private static final int MAX_TASKS = 20_000;

  /** Even an empty task takes about as long as rewriting this much. */
  private static final long FIXED_COST = 1 << 20;

  /**
   * A waiting task, as in fair queueing.
   *
   * @param turn its virtual finish time, in bytes. The lowest goes first.
   */
  private record Entry(ConsumerRecord<String, byte[]> record, double turn, long arrival) {
    TopicPartition partition() {
      return new TopicPartition(record.topic(), record.partition());
    }
  }

  private final Queue<Entry> waiting =
      new PriorityQueue<>(
          Comparator.comparingDouble(Entry::turn).thenComparingLong(Entry::arrival));
  private final Map<String, Double> lastTurns = new HashMap<>();
  private final Map<TopicPartition, NavigableSet<Long>> unbegun = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> fetchedUpTo = new HashMap<>();
  private double currentTurn;
  private long arrivals;

  void add(ConsumerRecords<String, byte[]> fetched) {
    for (ConsumerRecord<String, byte[]> record : fetched) {
      Optional<RewriteTask> task =
          Optional.of(record)
              .filter(any -> any.value() != null)
              .flatMap(TopicReader::decode)
              .filter(RewriteTask.class::isInstance)
              .map(RewriteTask.class::cast);
      String table = task.map(RewriteTask::table).orElse("");
      double cost = (double) FIXED_COST + Math.max(0, task.map(RewriteTask::bytes).orElse(0L));
      double turn = Math.max(currentTurn, lastTurns.getOrDefault(table, 0.0)) + cost;
      lastTurns.put(table, turn);
      Entry entry = new Entry(record, turn, arrivals++);
      waiting.add(entry);
      unbegun.computeIfAbsent(entry.partition(), first -> new TreeSet<>()).add(record.offset());
    }
    fetchedUpTo.putAll(fetched.nextOffsets());
  }

  /** Takes the next task, if any, with the offset below which all are done once it is. */
  ConsumerRecords<String, byte[]> next() {
    Entry entry = waiting.poll();
    if (entry == null) {
      lastTurns.clear();
      currentTurn = 0;
      return ConsumerRecords.empty();
    }
    currentTurn = entry.turn();
    TopicPartition partition = entry.partition();
    NavigableSet<Long> others = requireNonNull(unbegun.get(partition));
    others.remove(entry.record().offset());
    OffsetAndMetadata done =
        others.isEmpty()
            ? requireNonNull(fetchedUpTo.get(partition))
            : new OffsetAndMetadata(others.first());
    return new ConsumerRecords<>(
        Map.of(partition, List.of(entry.record())), Map.of(partition, done));
  }

  /** Forgets the tasks of partitions that go to another executor, or are fetched again. */
  void drop(Collection<TopicPartition> partitions) {
    waiting.removeIf(entry -> partitions.contains(entry.partition()));
    unbegun.keySet().removeAll(partitions);
    lastTurns.clear();
  }

  int size() {
    return waiting.size();
  }

  boolean isFull() {
    return waiting.size() >= MAX_TASKS;
  }
}
