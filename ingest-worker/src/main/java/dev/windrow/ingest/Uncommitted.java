package dev.windrow.ingest;

import dev.windrow.client.Commit;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.client.write.RejectedRow;
import dev.windrow.ingest.format.Decoded;
import dev.windrow.ingest.format.DecodedRows;
import dev.windrow.ingest.format.RecordDecoder;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.position.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The records that a worker has read since its last commit: rows, dead letters and offsets. */
final class Uncommitted implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Uncommitted.class);

  /**
   * How often an upsert is routed again after a lost conflict, before its records are read again.
   */
  private static final int CONFLICT_RETRIES = 3;

  private final IngestContext context;
  private final Resumption start;
  private final Runnable onCommit;
  private final RecordDecoder decoder;
  private final ReadOffsets offsets;
  private final BadRecords bad;
  private List<OffsetLoss> losses;
  private Schema schema;
  private @Nullable IngestWrite write;
  private OptionalLong sinceNanos = OptionalLong.empty();
  private long records;
  private long ignored;
  private long newestMillis;

  Uncommitted(IngestContext context, Resumption start, Runnable onCommit) {
    this.context = context;
    this.start = start;
    this.onCommit = onCommit;
    this.offsets = new ReadOffsets(start);
    this.bad = new BadRecords(context.badShare, context.deadLetters);
    this.losses = start.losses();
    Table table = context.job.open();
    TableSchema current = TableSchema.current(table, table.readTimeline());
    this.schema = current.avro();
    this.decoder = RecordDecoder.open(table, current, context.mode);
  }

  long records() {
    return records;
  }

  /** The time since the offsets first moved, or zero. */
  Duration age() {
    return sinceNanos.isPresent()
        ? Duration.ofNanos(System.nanoTime() - sinceNanos.getAsLong())
        : Duration.ZERO;
  }

  boolean hasMoved() {
    return sinceNanos.isPresent();
  }

  void add(List<ConsumerRecord<byte[], byte[]>> polled) {
    if (polled.isEmpty()) {
      return;
    }
    Decoded decoded = decoder.decode(polled);
    if (!decoded.schema().equals(schema)) {
      if (write != null) {
        commit();
      }
      schema = decoded.schema();
    }
    SortedMap<Integer, String> causes = new TreeMap<>();
    decoded.bad().forEach(fault -> causes.put(fault.index(), fault.cause()));
    for (DecodedRows rows : decoded.batches()) {
      for (RejectedRow row : openWrite().add(rows.input())) {
        causes.putIfAbsent(rows.recordOf(row.row()), row.cause());
      }
    }
    causes.forEach((index, cause) -> bad.add(polled.get(index), cause));
    if (records == 0 && polled.get(0).timestamp() > 0) {
      context.meters.oldestUncommitted = Instant.ofEpochMilli(polled.get(0).timestamp());
    }
    for (ConsumerRecord<byte[], byte[]> record : polled) {
      newestMillis = Math.max(newestMillis, record.timestamp());
    }
    records += polled.size();
    ignored += decoded.skipped();
    offsets.pass(polled);
    startClock();
    if (bad.isFull()) {
      bad.send(records);
    }
  }

  /** Moves past offsets that have no record to read, such as the markers of transactions. */
  void moveTo(Map<Integer, OffsetAndMetadata> next) {
    offsets.moveTo(next);
    startClock();
  }

  private void startClock() {
    if (sinceNanos.isEmpty() && offsets.hasMoved()) {
      sinceNanos = OptionalLong.of(System.nanoTime());
    }
  }

  void commit() {
    // The consumer does not tell which topic of this name its records came from.
    TopicState topic = context.topic.describe();
    context.meters.topic = topic;
    start.topic().requireSameAs(topic);
    bad.send(records);
    Progress progress =
        new Progress(
            topic.id(),
            offsets.ranges(topic),
            records,
            bad.count(),
            age(),
            Optional.of(newestMillis).filter(millis -> millis > 0).map(Instant::ofEpochMilli),
            losses.stream().map(OffsetLoss::describe).toList());
    boolean takesTurns = context.mode != IngestMode.APPEND && start.isShared() && write != null;
    try (IngestWrite ending = openWrite();
        CommitTurn turn = takesTurns ? new CommitTurn(context.job.open()) : null) {
      write = null;
      if (turn != null) {
        turn.await();
      }
      decoder.beforeCommit();
      committed(complete(ending, progress), topic);
    }
  }

  /** Throws if a restore, a rollback or another worker has moved this worker's partitions. */
  void requireSamePosition() {
    if (start.offsets().isEmpty()) {
      return; // A worker that stands by has no partitions.
    }
    Progress standstill = Progress.of(start.topic().id(), offsets.ranges(start.topic()));
    Optional<String> objection = context.table.position().objectionTo(standstill);
    if (objection.isPresent()) {
      throw new WriteConflictException(
          "The position of %s has moved: %s.".formatted(context.table.location(), objection.get()));
    }
  }

  private static Commit complete(IngestWrite write, Progress progress) {
    for (int retries = CONFLICT_RETRIES; ; retries--) {
      try {
        return write.commit(progress);
      } catch (WriteConflictException lost) {
        if (retries == 0 || !write.canCommit()) {
          throw lost;
        }
        LOG.debug("Looking up the keys again. {}", lost.getMessage());
      }
    }
  }

  private void committed(Commit commit, TopicState topic) {
    IngestMeters meters = context.meters;
    meters.stored = offsets.committed();
    meters.oldestUncommitted = null;
    meters.records.increment((double) records);
    meters.deadLetters.increment((double) bad.count());
    meters.ignored.increment((double) ignored);
    meters.committed.increment();
    for (OffsetLoss loss : losses) {
      LOG.warn("Passed an accepted loss: {}.", loss.describe());
      meters.skipped.increment((double) loss.offsets());
    }
    LOG.info(
        "Committed {} as {}, in {}. The lag is {}.",
        Numbers.count(records, "record"),
        commit.instant(),
        Numbers.count(commit.files(), "file"),
        Numbers.grouped(topic.lagOf(meters.stored)));
    bad.committed(records);
    losses = List.of();
    sinceNanos = OptionalLong.empty();
    records = 0;
    ignored = 0;
    newestMillis = 0;
    onCommit.run();
  }

  private IngestWrite openWrite() {
    if (write == null) {
      write = context.table.begin(schema, offsets.starts());
    }
    return write;
  }

  /** Drops what has not been committed. */
  @Override
  public void close() {
    if (write != null) {
      write.close();
    }
  }
}
