package dev.windrow.table.position;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/**
 * A completed commit that has a checkpoint.
 *
 * @param notes present if Windrow ingested it
 */
record CheckpointCommit(
    InstantTime time,
    Action action,
    boolean isService,
    StreamerCheckpoint checkpoint,
    Optional<IngestNotes> notes) {

  static Optional<CheckpointCommit> of(Table table, InstantFile file, CommitMetadata commit) {
    try {
      return StreamerCheckpoint.in(commit.extra())
          .map(
              checkpoint ->
                  new CheckpointCommit(
                      file.time(),
                      file.action(),
                      commit.isService(),
                      checkpoint,
                      IngestNotes.of(file.time(), commit)));
    } catch (MalformedException unreadable) {
      throw new WindrowException(
          "Cannot ingest into %s: %s in its commit %s cannot be read, because %s."
              .formatted(table.location(), IngestNotes.KEY, file.time(), unreadable.getMessage()),
          unreadable);
    }
  }

  /** The commit that Windrow ingested last. */
  static Optional<CheckpointCommit> lastIngested(Collection<CheckpointCommit> commits) {
    return commits.stream()
        .filter(commit -> commit.notes.isPresent())
        .max(Comparator.comparingLong(commit -> commit.order().sequence()));
  }

  CommitOrder order() {
    return notes.orElseThrow().order();
  }
}
