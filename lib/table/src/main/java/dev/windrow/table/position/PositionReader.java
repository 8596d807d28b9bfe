package dev.windrow.table.position;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds the commits that decide a table's position, in the archive too if they may be there. It
 * remembers a search of the whole archive, so keep one reader for a table. Threads may share it.
 */
public final class PositionReader {
  /** Only the latest commits of Windrow's, and of other writers', can decide the position. */
  private static final int KEPT_OF_EACH = 1000;

  private final NavigableMap<InstantTime, CheckpointCommit> ingested = new TreeMap<>();
  private final NavigableMap<InstantTime, CheckpointCommit> foreign = new TreeMap<>();

  /** All that was archived before this time has been searched. */
  private Optional<InstantTime> searchedUntil = Optional.empty();

  public synchronized StoredPosition read(Table table, Timeline timeline) {
    List<TimelineInstant> writes = timeline.completedWrites();
    timeline.fetchAhead(writes);
    List<CheckpointCommit> active =
        writes.stream()
            .flatMap(
                write ->
                    CheckpointCommit.of(table, write.file(), timeline.metadata(write)).stream())
            .toList();
    Optional<InstantTime> rivalsFrom =
        CheckpointCommit.lastIngested(active).map(last -> last.order().earliestPending());
    if (rivalsFrom.isEmpty()) {
      search(table, searchedUntil);
      searchedUntil = timeline.instants().stream().map(TimelineInstant::time).findFirst();
    } else if (timeline.isBeforeStart(rivalsFrom.get())) {
      // Archival goes by instant time, so it can take a commit and leave one that completed
      // earlier.
      search(table, rivalsFrom);
    }
    NavigableMap<InstantTime, CheckpointCommit> all = new TreeMap<>(ingested);
    all.putAll(foreign);
    // What an earlier search found may have been superseded or undone since.
    all.keySet()
        .removeIf(
            time -> rivalsFrom.filter(time::isBefore).isPresent() || !timeline.isCommitted(time));
    active.forEach(commit -> all.put(commit.time(), commit));
    return new StoredPosition(table, timeline, all);
  }

  private void search(Table table, Optional<InstantTime> from) {
    table
        .archive()
        .forEachFile(
            time -> true,
            from,
            (file, content) -> {
              if (file.state() == State.COMPLETED && file.action().writesData()) {
                CheckpointCommit.of(table, file, decode(table, file, content))
                    .ifPresent(this::keep);
              }
            });
  }

  private void keep(CheckpointCommit commit) {
    NavigableMap<InstantTime, CheckpointCommit> kept =
        commit.notes().isPresent() ? ingested : foreign;
    kept.put(commit.time(), commit);
    if (kept.size() > KEPT_OF_EACH) {
      kept.pollFirstEntry();
    }
  }

  private static CommitMetadata decode(Table table, InstantFile file, byte[] content) {
    try {
      return CommitCodec.decode(file, content);
    } catch (MalformedException damage) {
      throw new WindrowException(
          "Cannot ingest into %s: its archived commit %s may hold the position, but %s."
              .formatted(table.location(), file.time(), damage.getMessage()),
          damage);
    }
  }
}
