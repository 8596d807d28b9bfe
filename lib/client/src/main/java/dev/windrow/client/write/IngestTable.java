package dev.windrow.client.write;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Position;
import dev.windrow.table.position.PositionReader;
import dev.windrow.table.position.Progress;
import dev.windrow.table.position.StoredPosition;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.avro.Schema;

/**
 * A table that takes the records of one topic, each once. Every commit stores the offsets that its
 * rows came from, and completes only if they continue the stored ones. So after any failure it is
 * safe to read the {@link #position} again and to go on from there. Threads may share it.
 */
public final class IngestTable {
  private final Tables tables;
  private final String location;
  private final TableServices services;
  private final String topic;
  private final IngestMode mode;
  private final KeyScheme scheme;
  private final UsablePartitions partitions;
  private final PositionReader positions = new PositionReader();

  /** Refuses a table that cannot be written in this mode. It does not look at the position. */
  public IngestTable(
      Tables tables, String location, TableServices services, String topic, IngestMode mode) {
    Table table = tables.open(location);
    this.tables = tables;
    this.location = table.location();
    this.services = services;
    this.topic = topic;
    this.mode = mode;
    services.beforeWrite(table);
    WritePreparation known = prepare(mode);
    if (mode == IngestMode.GLOBAL_UPSERT
        && known.snapshot().bucketIndex().isPresent()
        && !table.properties().partitionFields().isEmpty()) {
      throw KeyScheme.refusal(table, "its bucket index cannot find a key in another partition");
    }
    this.scheme = known.detectScheme();
    this.partitions = new UsablePartitions(table.storage());
  }

  public String location() {
    return location;
  }

  /** The table's columns now, and those that every row needs. */
  public InputRequirements requirements() {
    return prepare(mode).requirements();
  }

  /**
   * The stored position, which has no offsets if the table has read nothing.
   *
   * @throws UnusablePositionException if the checkpoint is that of another topic or source
   */
  public Position position() {
    return stored(tables.open(location)).in(topic);
  }

  /**
   * Begins a write of batches of this schema, which is the table's or extends it.
   *
   * @param from the offset at which the write starts in each of its partitions. Once the table has
   *     passed one of them, the worker that passed it rolls this write back at once.
   * @throws WriteConflictException if the table has a column or a wider type that the schema lacks
   */
  public IngestWrite begin(Schema schema, Map<Integer, Long> from) {
    WritePreparation known = prepare(mode);
    Schema current = known.snapshot().schema().avro();
    if (!WriteContext.covers(schema, current)) {
      throw new WriteConflictException(
          "Cannot write to %s: another commit changed the schema meanwhile. Nothing was written."
              .formatted(location));
    }
    return new IngestWrite(this, known, schema, mode, from);
  }

  /**
   * Drops the stored position, whatever it is, and starts in a new or recreated topic. The commit
   * records the reason, and has no rows.
   *
   * @throws PositionConflictException if the table already has a position in the topic of this id
   */
  public Commit restart(String topicId, Map<Integer, Long> offsets, String reason) {
    List<OffsetRange> ranges =
        offsets.entrySet().stream()
            .map(start -> new OffsetRange(start.getKey(), OptionalLong.empty(), start.getValue()))
            .toList();
    Progress progress =
        new Progress(topicId, ranges, 0, 0, Duration.ZERO, Optional.empty(), List.of(reason));
    Table table = tables.open(location);
    return commitWithoutRows(
        (timeline, commit, extra) -> {
          StoredPosition stored = positions.read(table, timeline);
          if (stored.isOf(topicId)) {
            throw new PositionConflictException(
                table, "it reads the topic of id %s already".formatted(topicId));
          }
          stored.advance(Position.none(topic), progress, commit, extra);
        });
  }

  /**
   * Stores the position again if Hudi Streamer would not find it. Streamer reads the commit that
   * began last, which among several workers need not be the one that completed last. Call it when a
   * worker stops.
   */
  public void restateForStreamer() {
    Table table = tables.open(location);
    StoredPosition before = stored(table);
    Position seen = before.in(topic);
    if (seen.topicId().isPresent()
        && !seen.offsets().isEmpty()
        && !before.isWhereStreamerResumes(seen)) {
      commitWithoutRows(
          (timeline, commit, extra) -> {
            StoredPosition stored = positions.read(table, timeline);
            Position position = stored.in(topic);
            stored.advance(position, stored.standstill(position), commit, extra);
          });
    }
  }

  /**
   * Rolls back the writes of dead workers. Every commit does that too, so call it now and then
   * while the topic is idle.
   */
  public void rollBackFailedWrites() {
    Table table = tables.open(location);
    FailedWriteCleaner.rollBack(table, table.settings().get(TableSettings.LOCK_WAIT));
  }

  /** Throws unless a commit continues the position on this timeline, and fills its metadata. */
  void advance(
      Table table,
      Timeline timeline,
      Progress progress,
      InstantTime commit,
      Map<String, String> extra) {
    StoredPosition stored = positions.read(table, timeline);
    Position before = stored.in(topic);
    requireContinued(table, before, progress);
    stored.advance(before, progress, commit, extra);
  }

  static void requireContinued(Table table, Position stored, Progress progress) {
    Optional<String> objection = stored.objectionTo(progress);
    if (objection.isPresent()) {
      throw new PositionConflictException(table, objection.get());
    }
  }

  KeyScheme scheme() {
    return scheme;
  }

  UsablePartitions partitions() {
    return partitions;
  }

  TableServices services() {
    return services;
  }

  private Commit commitWithoutRows(CommitAnnex annex) {
    WritePreparation known = prepare(IngestMode.APPEND);
    try (RewriteThreads workers = new RewriteThreads(1);
        BulkInsert empty =
            new BulkInsert(
                known.context(known.snapshot().schema().avro(), scheme, workers, annex))) {
      return empty.commit();
    }
  }

  private StoredPosition stored(Table table) {
    return positions.read(table, table.readTimeline());
  }

  private WritePreparation prepare(IngestMode wanted) {
    return WritePreparation.of(
        tables.open(location),
        wanted == IngestMode.APPEND ? Operation.BULK_INSERT : Operation.UPSERT);
  }
}
