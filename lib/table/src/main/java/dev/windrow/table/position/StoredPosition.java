package dev.windrow.table.position;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/** The position that a table's completed commits give, and what the next commit must store. */
public final class StoredPosition {
  private static final int SHOWN_CHARACTERS = 100;

  private final Table table;
  private final Timeline timeline;
  private final NavigableMap<InstantTime, CheckpointCommit> commits;
  private final Optional<CheckpointCommit> ingested;

  /** The last checkpoint of another writer, such as Hudi Streamer, if it follows Windrow's. */
  private final Optional<CheckpointCommit> foreign;

  StoredPosition(
      Table table, Timeline timeline, NavigableMap<InstantTime, CheckpointCommit> commits) {
    this.table = table;
    this.timeline = timeline;
    this.commits = commits;
    this.ingested = CheckpointCommit.lastIngested(commits.values());
    // Services and Hudi's rolling metadata repeat checkpoints, which may be stale by then.
    Set<StreamerCheckpoint> seen = new HashSet<>();
    CheckpointCommit last = null;
    for (CheckpointCommit commit : commits.values()) {
      if (!commit.isService() && seen.add(commit.checkpoint()) && commit.notes().isEmpty()) {
        last = commit;
      }
    }
    this.foreign =
        Optional.ofNullable(last)
            .filter(commit -> ingested.filter(own -> own.time().isAfter(commit.time())).isEmpty());
  }

  /** The position in a topic. Refuses a table whose checkpoint is of another topic or source. */
  public Position in(String topic) {
    Optional<CheckpointCommit> latest = foreign.or(() -> ingested);
    if (latest.isEmpty()) {
      if (!commits.isEmpty()) {
        throw refusal(
            "only the table service's commit %s still has a checkpoint, which may be stale"
                .formatted(commits.lastKey()));
      }
      return Position.none(topic);
    }
    Position stored = positionOf(latest.get());
    if (!stored.topic().equals(topic)) {
      throw refusal(
          "its commit %s has the offsets of the topic %s, and not of %s"
              .formatted(latest.get().time(), stored.topic(), topic));
    }
    Optional<CheckpointCommit> continued =
        ingested.filter(
            own ->
                positionOf(own).topic().equals(topic)
                    && !latest.get().checkpoint().overrides(own.checkpoint()));
    if (continued.isEmpty()) {
      return stored;
    }
    Position own = withoutUndoneCommits(continued.get());
    // Streamer may have begun from an overtaken checkpoint, and Windrow's rows are there anyway.
    Map<Integer, Long> offsets = new TreeMap<>(own.offsets());
    if (foreign.isPresent()) {
      stored.offsets().forEach((partition, offset) -> offsets.merge(partition, offset, Math::max));
    }
    return own.movedTo(offsets);
  }

  /** The notes of the commit that Windrow ingested last. */
  public Optional<IngestNotes> notes() {
    return ingested.flatMap(CheckpointCommit::notes);
  }

  /** Whether Windrow made the last checkpoint, and from the topic of this id. */
  public boolean isOf(String topicId) {
    return foreign.isEmpty()
        && notes().filter(notes -> notes.topicId().equals(topicId)).isPresent();
  }

  /**
   * Whether Hudi Streamer would resume from this position. It takes the active commit with the
   * latest instant, and on a merge-on-read table it looks only at deltacommits.
   */
  public boolean isWhereStreamerResumes(Position position) {
    return commits.descendingMap().values().stream()
        .filter(commit -> timeline.isCompleted(commit.time()))
        .filter(
            commit -> !table.properties().isMergeOnRead() || commit.action() == Action.DELTA_COMMIT)
        .findFirst()
        .flatMap(commit -> commit.checkpoint().position())
        .map(Position::offsets)
        .orElse(Map.of())
        .equals(position.offsets());
  }

  /**
   * Puts the position and the notes into the extra metadata of a commit that is about to complete.
   * This object must have been read under the same lock.
   *
   * @param before the position that the commit continues
   */
  public void advance(
      Position before, Progress progress, InstantTime commit, Map<String, String> extra) {
    Position after = before.after(progress);
    IngestNotes last = notes().orElseGet(() -> IngestNotes.blank(commit));
    List<CommitOrder.Move> standing =
        last.order().moves().stream().filter(move -> commits.containsKey(move.instant())).toList();
    CommitOrder order =
        CommitOrder.next(last.order().sequence(), standing, timeline, commit, progress.ranges());
    foreign
        .or(() -> ingested)
        .map(CheckpointCommit::checkpoint)
        .orElse(StreamerCheckpoint.NONE)
        .at(after)
        .putInto(extra, table.version());
    extra.put(IngestNotes.KEY, last.next(order, after, progress, table.platform().now()).json());
  }

  /** The progress of a commit that moves no offset, for a position that has its topic's id. */
  public Progress standstill(Position position) {
    Map<Integer, Long> lags = notes().map(IngestNotes::lags).orElse(Map.of());
    return Progress.of(
        position.topicId().orElseThrow(),
        position.offsets().entrySet().stream()
            .map(
                at ->
                    new OffsetRange(
                        at.getKey(),
                        OptionalLong.of(at.getValue()),
                        at.getValue(),
                        OptionalInt.empty(),
                        lags.getOrDefault(at.getKey(), 0L)))
            .toList());
  }

  /** A restore can undo a commit and keep an earlier one that had taken over its offsets. */
  private Position withoutUndoneCommits(CheckpointCommit commit) {
    IngestNotes notes = commit.notes().orElseThrow();
    Map<Integer, Long> stored = positionOf(commit).offsets();
    Map<Integer, Long> offsets = new TreeMap<>(stored);
    List<CommitOrder.Move> moves = new ArrayList<>(notes.order().moves());
    Collections.reverse(moves);
    for (CommitOrder.Move move : moves) {
      if (move.instant().isAfter(commit.time()) && !commits.containsKey(move.instant())) {
        if (!offsets.remove(move.partition(), move.until())) {
          throw refusal(
              "its commit %s was undone, but not a commit that read on from there in partition %d. Restore the table to an earlier commit"
                  .formatted(move.instant(), move.partition()));
        }
        if (move.from() != CommitOrder.NO_OFFSET) {
          offsets.put(move.partition(), move.from());
        }
      }
    }
    return new Position(notes.topic(), Optional.of(notes.topicId()), stored, notes.leaderEpochs())
        .movedTo(offsets);
  }

  private Position positionOf(CheckpointCommit commit) {
    String text = commit.checkpoint().text();
    return commit
        .checkpoint()
        .position()
        .orElseThrow(
            () ->
                refusal(
                    "its commit %s has Hudi Streamer's checkpoint '%s', which is of another source than Kafka"
                        .formatted(
                            commit.time(),
                            text.substring(0, Math.min(text.length(), SHOWN_CHARACTERS)))));
  }

  private UnusablePositionException refusal(String reason) {
    return new UnusablePositionException(
        "Cannot ingest into %s: %s.".formatted(table.location(), reason));
  }
}
