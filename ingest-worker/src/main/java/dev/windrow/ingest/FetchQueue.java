package dev.windrow.ingest;

import dev.windrow.table.Interrupts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** Carries polls from the consumer's thread to the writing one, in bounded memory. */
final class FetchQueue {
  private static final long CAPACITY_BYTES = 16 << 20;

  /** Polls are decoded together up to this size, which is several thousand small records. */
  private static final long CHUNK_BYTES = 2 << 20;

  private final Deque<Fetched> polls = new ArrayDeque<>();
  private long bytes;
  private boolean isClosed;

  synchronized void add(Fetched fetched) {
    if (!isClosed && !fetched.isEmpty()) {
      polls.addLast(fetched);
      bytes += fetched.bytes();
      notifyAll();
    }
  }

  /** Returns whether another poll may be added, after waiting at most so long for that. */
  synchronized boolean awaitRoom(Duration wait) {
    return await(() -> bytes < CAPACITY_BYTES, wait);
  }

  /** The next polls as one. It is empty if none came in time. */
  synchronized Fetched take(Duration wait) {
    await(() -> !polls.isEmpty() || isClosed, wait);
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    Map<Integer, OffsetAndMetadata> next = new HashMap<>();
    long taken = 0;
    while (taken < CHUNK_BYTES && !polls.isEmpty()) {
      Fetched poll = polls.removeFirst();
      records.addAll(poll.records());
      next.putAll(poll.nextOffsets());
      taken += poll.bytes();
    }
    bytes -= taken;
    notifyAll();
    return new Fetched(records, next, taken);
  }

  /** Takes no more polls. Those that it holds can still be taken. */
  synchronized void close() {
    isClosed = true;
    notifyAll();
  }

  synchronized boolean isDrained() {
    return isClosed && polls.isEmpty();
  }

  private synchronized boolean await(BooleanSupplier condition, Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    try {
      while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
    Interrupts.check();
    return condition.getAsBoolean();
  }
}
