package dev.windrow.ingest;

import dev.windrow.table.Numbers;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bad records of one commit. They are held back until it comes, so that a worker that stops for
 * their share does not send them again at each restart.
 */
final class BadRecords {
  private static final Logger LOG = LoggerFactory.getLogger(BadRecords.class);
  private static final long MAX_HELD_BYTES = 16 << 20;

  private final BadShare share;
  private final DeadLetterTopic topic;
  private final List<DeadLetterTopic.Letter> held = new ArrayList<>();
  private long heldBytes;
  private long count;

  BadRecords(BadShare share, DeadLetterTopic topic) {
    this.share = share;
    this.topic = topic;
  }

  void add(ConsumerRecord<byte[], byte[]> record, String cause) {
    held.add(new DeadLetterTopic.Letter(record, cause));
    heldBytes += Fetched.bytesOf(record);
    count++;
  }

  long count() {
    return count;
  }

  /** Whether they take too much memory to wait for the commit. */
  boolean isFull() {
    return heldBytes > MAX_HELD_BYTES;
  }

  /** Sends those that are held, unless the bad ones are too many among the commit's records. */
  void send(long records) {
    if (!held.isEmpty()) {
      String first = held.get(0).describe();
      share.check(records, count, first);
      topic.send(held);
      LOG.warn(
          "Sent {} to {}. The first is {}.",
          Numbers.count(held.size(), "bad record"),
          topic.name(),
          first);
      held.clear();
      heldBytes = 0;
    }
  }

  void committed(long records) {
    share.committed(records, count);
    count = 0;
  }
}
