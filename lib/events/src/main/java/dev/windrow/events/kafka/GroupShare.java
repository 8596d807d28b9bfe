package dev.windrow.events.kafka;

import dev.windrow.events.Outbox;
import dev.windrow.events.Topic;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's share of some tables, which a Kafka group divides among its members. A table goes
 * with a partition of the audit log, from which nothing is read here. Thread-safe.
 */
public final class GroupShare implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupShare.class);
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);

  private static final Duration LEAVE_WAIT = Duration.ofSeconds(5);

  /** The partitions that are held, each with a number that is new whenever it is taken up. */
  public record Assignment(int partitions, Map<Integer, Long> tenures) {
    static final Assignment NONE = new Assignment(1, Map.of());

    public Optional<Long> tenureOf(String table) {
      return Optional.ofNullable(tenures.get(Math.floorMod(table.hashCode(), partitions)));
    }
  }

  private static final AtomicLong TENURES = new AtomicLong();

  private final KafkaCluster cluster;
  private final String topic;
  private final Subscription subscription;

  /** A member that has not polled for half its session may be replaced without knowing it. */
  private final long longestSilenceNanos;

  private final Thread thread = new Thread(this::run, "windrow-share");

  /** Senders share it, and a partition is given up only once they have let go. */
  private final ReadWriteLock handover = new ReentrantReadWriteLock();

  private volatile Assignment assignment = Assignment.NONE;
  private volatile long lastPollNanos = System.nanoTime();
  private volatile boolean isClosed;
  private String lastFailure = "";

  private GroupShare(KafkaCluster cluster, String group) {
    this.cluster = cluster;
    this.topic = cluster.nameOf(Topic.TIMELINE);
    this.subscription =
        new Subscription(
            group,
            List.of(topic),
            Map.of("partition.assignment.strategy", CooperativeStickyAssignor.class.getName()),
            any -> Optional.empty());
    this.longestSilenceNanos = cluster.configs().sessionTimeout(subscription).toNanos() / 2;
  }

  /** Joins a group in the background. The topics' prefix is put before its name. */
  public static GroupShare join(KafkaCluster cluster, String group) {
    GroupShare share = new GroupShare(cluster, group);
    share.thread.setDaemon(true);
    share.thread.start();
    return share;
  }

  public Assignment assignment() {
    return assignment;
  }

  /** Returns an outbox that sends only while the table has been held without a break. */
  public Outbox during(long tenure, String table, Outbox outbox) {
    return messages -> {
      Lock sending = handover.readLock();
      sending.lock();
      try {
        if (isSilentAt(System.nanoTime())
            || !assignment.tenureOf(table).equals(Optional.of(tenure))) {
          throw new TransientException(
              "%s may have gone to another timeline service.".formatted(table));
        }
        outbox.send(messages);
      } finally {
        sending.unlock();
      }
    };
  }

  /** Leaves the group, so that the others take over at once. */
  @Override
  public void close() {
    isClosed = true;
    try {
      thread.join(LEAVE_WAIT.toMillis());
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isSilentAt(long nanos) {
    return nanos - lastPollNanos > longestSilenceNanos;
  }

  private void run() {
    while (!isClosed) {
      try {
        takePart();
      } catch (KafkaException failure) {
        pauseAfter(cluster.failure(failure));
      } catch (WindrowException failure) {
        pauseAfter(failure);
      }
    }
  }

  /** Stays in the group until this process has been paused, or the topic is made again. */
  private void takePart() {
    int generation = cluster.generation();
    KafkaConsumer<String, byte[]> consumer = cluster.newMember(subscription);
    try {
      consumer.subscribe(List.of(topic), new Listener(consumer));
      lastPollNanos = System.nanoTime();
      for (long now = lastPollNanos;
          !isClosed && generation == cluster.generation() && !isSilentAt(now);
          now = System.nanoTime()) {
        lastPollNanos = now;
        consumer.poll(POLL);
      }
    } finally {
      assign(Assignment.NONE);
      consumer.close(CloseOptions.timeout(PAUSE_AFTER_FAILURE));
    }
  }

  private void assign(Assignment next) {
    handover.writeLock().lock();
    try {
      assignment = next;
    } finally {
      handover.writeLock().unlock();
    }
  }

  private void pauseAfter(WindrowException failure) {
    String text = String.valueOf(failure.getMessage());
    if (!text.equals(lastFailure)) {
      LOG.error("No table of the lake is served until its consumer group can be joined. {}", text);
    }
    lastFailure = text;
    Platform.system().sleep(PAUSE_AFTER_FAILURE);
  }

  private final class Listener implements ConsumerRebalanceListener {
    private final KafkaConsumer<String, byte[]> consumer;

    Listener(KafkaConsumer<String, byte[]> consumer) {
      this.consumer = consumer;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> added) {
      consumer.pause(added);
      int partitions =
          Math.max(1, TopicReader.knownPartitions(consumer, topic, cluster.brokerWait()).size());
      // With another number of partitions, each of them stands for other tables.
      Map<Integer, Long> tenures =
          new HashMap<>(partitions == assignment.partitions() ? assignment.tenures() : Map.of());
      consumer
          .assignment()
          .forEach(held -> tenures.putIfAbsent(held.partition(), TENURES.incrementAndGet()));
      assign(new Assignment(partitions, Map.copyOf(tenures)));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> removed) {
      Map<Integer, Long> tenures = new HashMap<>(assignment.tenures());
      removed.forEach(partition -> tenures.remove(partition.partition()));
      assign(new Assignment(assignment.partitions(), Map.copyOf(tenures)));
    }
  }
}
