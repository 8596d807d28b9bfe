package dev.windrow.table.position;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What Windrow stores beside Hudi Streamer's checkpoint, as JSON under {@link #KEY}. Each commit
 * carries on the notes of the one before, so the latest speak for all workers.
 *
 * @param lags by partition, the offsets that were still unread at its last commit
 * @param records all records read so far, dead letters included
 * @param deadLetters all dead letters so far
 * @param newestRecordMillis the greatest timestamp of a record so far, or 0
 * @param recent the last commits that read records, for the rate
 * @param skips the last of the jumps that an operator allowed, oldest first
 * @param skipCount all jumps so far
 */
public record IngestNotes(
    int format,
    CommitOrder order,
    String topic,
    String topicId,
    Map<Integer, Integer> leaderEpochs,
    Map<Integer, Long> lags,
    long records,
    long deadLetters,
    long committedMillis,
    long newestRecordMillis,
    List<Batch> recent,
    List<Skip> skips,
    long skipCount) {
  public static final String KEY = "windrow.ingest";

  private static final int FORMAT = 1;
  private static final int RECENT_BATCHES = 10;
  private static final int KEPT_SKIPS = 20;

  /** The records of one commit, and the time in which they were read and written. */
  public record Batch(long startedMillis, long committedMillis, long records, long deadLetters) {}

  /** A jump of the position, with the commit that made it. */
  public record Skip(InstantTime instant, long committedMillis, String description) {}

  /**
   * The latest notes on the active timeline, for reports. While a table is being ingested this
   * reads a commit or two. It leaves out notes that it cannot read.
   */
  public static Optional<IngestNotes> latest(Timeline timeline) {
    List<TimelineInstant> writes = timeline.completedWrites();
    IngestNotes latest = null;
    for (int i = writes.size() - 1; i >= 0; i--) {
      TimelineInstant write = writes.get(i);
      if (latest != null && write.time().isBefore(latest.order.earliestPending())) {
        break;
      }
      IngestNotes notes = ifReadable(write.time(), timeline.metadata(write)).orElse(null);
      if (notes != null && (latest == null || notes.order.sequence() > latest.order.sequence())) {
        latest = notes;
      }
    }
    return Optional.ofNullable(latest);
  }

  /** The unread offsets of all partitions. */
  public long lag() {
    return lags.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The rate of all workers together, over the last ten commits. */
  public double recordsPerSecond() {
    long started = recent.stream().mapToLong(Batch::startedMillis).min().orElse(0);
    long ended = recent.stream().mapToLong(Batch::committedMillis).max().orElse(0);
    return ended > started
        ? 1000.0 * recent.stream().mapToLong(Batch::records).sum() / (ended - started)
        : 0;
  }

  /** A commit's own notes. Throws {@link MalformedException} for those that it cannot read. */
  static Optional<IngestNotes> of(InstantTime time, CommitMetadata commit) {
    String json = commit.extra().get(KEY);
    if (json == null) {
      return Optional.empty();
    }
    ObjectNode tree = Json.parseObject(json.getBytes(UTF_8));
    if (tree.path("format").asInt() != FORMAT) {
      throw new MalformedException(
          "it has format %s, and this release of Windrow knows format %d"
              .formatted(tree.path("format"), FORMAT));
    }
    return Optional.of(Json.fromTree(tree, IngestNotes.class))
        .filter(notes -> notes.order.instant().equals(time));
  }

  private static Optional<IngestNotes> ifReadable(InstantTime time, CommitMetadata commit) {
    try {
      return of(time, commit);
    } catch (MalformedException unreadable) {
      return Optional.empty();
    }
  }

  /** The notes that a table's first ingested commit carries on. */
  static IngestNotes blank(InstantTime time) {
    return new IngestNotes(
        FORMAT,
        new CommitOrder(time, 0, time, List.of()),
        "",
        "",
        Map.of(),
        Map.of(),
        0,
        0,
        0,
        0,
        List.of(),
        List.of(),
        0);
  }

  /** The notes of the next commit, which leaves the table at this position. */
  IngestNotes next(CommitOrder place, Position position, Progress progress, Instant now) {
    Map<Integer, Long> allLags =
        new TreeMap<>(topicId.equals(progress.topicId()) ? lags : Map.of());
    progress.ranges().forEach(range -> allLags.put(range.partition(), range.lag()));
    long millis = now.toEpochMilli();
    Stream<Batch> batch =
        Stream.of(
                new Batch(
                    now.minus(progress.elapsed()).toEpochMilli(),
                    millis,
                    progress.records(),
                    progress.deadLetters()))
            .filter(own -> own.records() > 0);
    return new IngestNotes(
        FORMAT,
        place,
        position.topic(),
        progress.topicId(),
        position.leaderEpochs(),
        allLags,
        records + progress.records(),
        deadLetters + progress.deadLetters(),
        millis,
        Math.max(newestRecordMillis, progress.newestRecord().map(Instant::toEpochMilli).orElse(0L)),
        last(RECENT_BATCHES, recent, batch),
        last(
            KEPT_SKIPS,
            skips,
            progress.skips().stream().map(text -> new Skip(place.instant(), millis, text))),
        skipCount + progress.skips().size());
  }

  String json() {
    return Json.toTree(this).toString();
  }

  private static <T> List<T> last(int count, List<T> earlier, Stream<T> later) {
    List<T> all = Stream.concat(earlier.stream(), later).toList();
    return all.subList(Math.max(0, all.size() - count), all.size());
  }
}
