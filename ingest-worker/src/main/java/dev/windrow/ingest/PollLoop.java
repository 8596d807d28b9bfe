package dev.windrow.ingest;

import static java.util.Objects.requireNonNull;

import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The consumer's thread. It reads the position from the table, and feeds a {@link WriteLoop} from
 * there. After a rebalance, a refused commit or any passing failure it does the same again, so
 * nothing that it remembers decides which records the table gets.
 */
final class PollLoop {
  private static final Logger LOG = LoggerFactory.getLogger(PollLoop.class);
  private static final Duration TICK = Duration.ofMillis(100);

  /**
   * How long a rebalance waits for this worker's commit. The table refuses one that is too late.
   */
  private static final Duration HANDOVER_WAIT = Duration.ofSeconds(30);

  /** How often a worker that is done looks whether the others are. */
  private static final Duration OTHERS_WAIT = Duration.ofSeconds(1);

  private final IngestContext context;
  private final GroupMember member;
  private final Retries retries;

  /** The topic at the start, which is as far as a worker goes that ends when idle. */
  private TopicState goal;

  private @Nullable WriteLoop writer;
  private SortedSet<Integer> partitions = new TreeSet<>();
  private volatile boolean isStopping;

  PollLoop(IngestContext context, TopicState atStart) {
    this.context = context;
    this.goal = atStart;
    this.retries = new Retries(context);
    this.member = new GroupMember(context.clients, atStart.name(), context.group, this::handOver);
  }

  void run() {
    try (member) {
      ingest();
    }
    try {
      context.table.restateForStreamer();
    } catch (WindrowException failure) {
      LOG.warn("Hudi Streamer may not find the table's latest position. {}", failure.getMessage());
    }
  }

  private void ingest() {
    Duration pause = Duration.ZERO;
    while (!isStopping) {
      try {
        rest(pause);
        Optional<SortedSet<Integer>> assigned = member.takeAssignment();
        if (assigned.isEmpty() || isStopping) {
          pause = Duration.ZERO;
          member.keepAlive(TICK);
        } else if (consume(assigned.get()) && isTableAtGoal()) {
          return;
        } else {
          pause = member.isReassigned() ? Duration.ZERO : OTHERS_WAIT;
        }
      } catch (OffsetOutOfRangeException moved) {
        // The next look at the position says what was lost, and stops the worker.
        pause =
            retries.pauseAfter(
                new TransientException(
                    "The topic no longer has the offsets "
                        + moved.offsetOutOfRangePartitions()
                        + ".",
                    moved));
      } catch (KafkaException failure) {
        pause = retries.pauseAfter(context.clients.failure(failure));
      } catch (WindrowException failure) {
        pause = retries.pauseAfter(failure);
      }
    }
  }

  void stop() {
    isStopping = true;
  }

  /** Why the worker has made no progress for longer than a passing fault lasts. */
  Optional<String> problem() {
    return retries.isStuck()
        ? Optional.of("Ingestion keeps failing. The log says why.")
        : Optional.empty();
  }

  /** Returns true if these partitions have reached the goal, and false at a rebalance or a stop. */
  private boolean consume(SortedSet<Integer> assigned) {
    if (!assigned.equals(partitions)) {
      LOG.info("Reading the partitions {} of {}.", assigned, goal.name());
      partitions = assigned;
    }
    Resumption start = new Resumer(context, member).resume(assigned);
    if (!start.topic().id().equals(goal.id()) || !start.losses().isEmpty()) {
      goal = start.topic();
    }
    Map<Integer, OffsetAndMetadata> read = new HashMap<>(start.offsets());
    WriteLoop writing = WriteLoop.start(context, start);
    writer = writing;
    try {
      while (!isStopping && !member.isReassigned() && writing.isRunning() && !isAtGoal(read)) {
        requireSameTopic(start);
        if (writing.awaitRoom(TICK)) {
          Fetched fetched = member.poll(TICK);
          if (!member.isReassigned()) {
            read.putAll(fetched.nextOffsets());
            writing.add(fetched);
          }
        } else {
          member.keepAlive(Duration.ZERO);
        }
        member.publish(context.meters.stored);
        if (retries.isFailing() && (writing.hasCommitted() || context.meters.lag() == 0)) {
          retries.recovered();
        }
      }
    } finally {
      finish(writing);
    }
    retries.recovered();
    return isAtGoal(read);
  }

  /**
   * Commits what has been read, even if the topic has failed, since it may have lost those records.
   */
  private void finish(WriteLoop writing) {
    try (writing) {
      writing.finish();
      while (!writing.awaitEnd(TICK)) {
        try {
          member.keepAlive(Duration.ZERO);
        } catch (KafkaException failure) {
          LOG.debug("Kafka failed during a commit.", failure);
        }
      }
    } finally {
      writer = null;
    }
    member.publishLast(context.meters.stored);
    writing.rethrow();
  }

  /** Commits before the partitions go, so that their next owner need not read the records again. */
  private void handOver() {
    WriteLoop writing = writer;
    if (writing != null) {
      writing.finish();
      writing.awaitEnd(HANDOVER_WAIT);
      member.publishLast(context.meters.stored);
    }
  }

  /** The consumer itself would go on at the same offsets of a topic that was made again. */
  private void requireSameTopic(Resumption start) {
    start.topic().requireSameAs(requireNonNull(context.meters.topic));
  }

  private boolean isAtGoal(Map<Integer, OffsetAndMetadata> read) {
    return context.job.untilIdle() && goal.lagOf(read) == 0;
  }

  /** Other workers may have the other partitions, and may die before they have committed them. */
  private boolean isTableAtGoal() {
    if (partitions.containsAll(goal.partitions().keySet())) {
      return true;
    }
    Map<Integer, OffsetAndMetadata> offsets = new HashMap<>();
    goal.partitions()
        .forEach(
            (partition, bounds) ->
                offsets.put(partition, new OffsetAndMetadata(bounds.earliest())));
    context
        .table
        .position()
        .offsets()
        .forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
    return goal.lagOf(offsets) == 0;
  }

  private void rest(Duration pause) {
    long end = System.nanoTime() + pause.toNanos();
    while (!isStopping && end - System.nanoTime() > 0) {
      member.keepAlive(TICK);
    }
  }
}
