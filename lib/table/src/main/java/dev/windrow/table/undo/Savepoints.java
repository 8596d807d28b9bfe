package dev.windrow.table.undo;

import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.RestoreCodec;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileSystemView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Makes and deletes savepoints. After a kill, do the same again. */
public final class Savepoints {
  private Savepoints() {}

  /** The commits with a completed savepoint, oldest first. */
  public static List<InstantTime> on(Timeline timeline) {
    return timeline.with(Action.SAVEPOINT).stream()
        .filter(TimelineInstant::isCompleted)
        .map(TimelineInstant::time)
        .toList();
  }

  /** A commit's savepoint, in any state. */
  public static Optional<TimelineInstant> find(Timeline timeline, InstantTime commit) {
    return timeline.with(Action.SAVEPOINT).stream()
        .filter(savepoint -> savepoint.time().equals(commit))
        .findFirst();
  }

  /** What {@link #create} would give, or why it would refuse. Changes nothing. */
  public static Savepoint preview(Table table, Optional<InstantTime> commit) {
    Timeline timeline = table.readTimeline();
    InstantTime time = commit.orElseGet(() -> latest(table, timeline));
    return describe(timeline, time, filesOf(table, timeline, time));
  }

  /** Saves the state after a commit, or else the table's present rows. */
  public static Savepoint create(Table table, Optional<InstantTime> commit) {
    Timeline seen = table.readTimeline();
    InstantTime time = commit.orElseGet(() -> latest(table, seen));
    List<String> files = filesOf(table, seen, time);
    try (Transaction transaction = begin(table)) {
      Timeline timeline = table.readTimeline();
      // Listing the table is slow, so it holds up writers only if the first listing may be stale.
      if (!bearingOn(time, timeline).equals(bearingOn(time, seen))) {
        files = filesOf(table, timeline, time);
      }
      Savepoint savepoint = describe(timeline, time, files);
      if (savepoint.isNew()) {
        InstantFile inflight = InstantFile.inflight(time, Action.SAVEPOINT);
        if (find(timeline, time).isEmpty()) {
          transaction.publish(inflight, new byte[0]);
        }
        transaction.completeSavepoint(
            inflight, RestoreCodec.encodeSavepoint(files, table.platform().now()));
      }
      return savepoint;
    }
  }

  /** Whether {@link #delete} would delete anything. Changes nothing. */
  public static boolean previewDeletion(Table table, InstantTime commit) {
    return deletable(table, commit).isPresent();
  }

  /** Lets cleaning and archival go on past a commit. Returns false if it has no savepoint. */
  public static boolean delete(Table table, InstantTime commit) {
    try (Transaction transaction = begin(table)) {
      Optional<TimelineInstant> savepoint = deletable(table, commit);
      savepoint.ifPresent(transaction::removeSavepoint);
      return savepoint.isPresent();
    }
  }

  /** An unfinished restore needs its savepoint, but may be held up by one that is later. */
  private static Optional<TimelineInstant> deletable(Table table, InstantTime commit) {
    Timeline timeline = table.readTimeline();
    if (timeline
        .pendingMaintenance()
        .filter(other -> other.action() == Action.RESTORE)
        .flatMap(restore -> Restore.planOf(restore, timeline).savepoint())
        .equals(Optional.of(commit))) {
      table.requireNoMaintenance(timeline, "delete this savepoint of");
    }
    return find(timeline, commit);
  }

  private static Transaction begin(Table table) {
    return Transaction.begin(table, table.settings().get(TableSettings.LOCK_WAIT));
  }

  /** The last commit to which a restore loses no row. A compaction may have been overtaken. */
  private static InstantTime latest(Table table, Timeline timeline) {
    List<TimelineInstant> changes = timeline.completedChanges();
    return timeline.completedWrites().stream()
        .sorted(Comparator.comparing(TimelineInstant::completionOrder).reversed())
        .filter(
            write ->
                changes.stream()
                    .map(TimelineInstant::file)
                    .noneMatch(new LaterWrites(table, write)::include))
        .findFirst()
        .map(TimelineInstant::time)
        .orElseThrow(
            () ->
                new WindrowException(
                    "Cannot make a savepoint in %s: it has no commit yet."
                        .formatted(table.location())));
  }

  /** The timeline's files but for those of writes that begin after a commit has completed. */
  private static List<InstantFile> bearingOn(InstantTime commit, Timeline timeline) {
    InstantTime end = timeline.write(commit).map(TimelineInstant::completionOrder).orElse(commit);
    return timeline.instants().stream()
        .filter(instant -> !instant.action().writesData() || !instant.time().isAfter(end))
        .map(TimelineInstant::file)
        .toList();
  }

  private static Savepoint describe(Timeline timeline, InstantTime commit, List<String> files) {
    return new Savepoint(
        commit,
        !on(timeline).contains(commit),
        files.size(),
        timeline.pendingWrites().stream()
            .map(TimelineInstant::time)
            .filter(commit::isAfter)
            .toList());
  }

  /** The files that a restore to this commit makes live, all of which must exist. */
  private static List<String> filesOf(Table table, Timeline timeline, InstantTime commit) {
    TableSupport.require(table, timeline, TableOperation.ARCHIVE);
    table.requireNoMaintenance(timeline, "make a savepoint in");
    if (on(timeline).contains(commit)) {
      return timeline.decode(
          find(timeline, commit).orElseThrow().file(), CleanCodec::decodeSavepoint);
    }
    Function<String, WindrowException> refusal =
        reason ->
            new WindrowException(
                "Cannot make a savepoint at %s in %s: %s."
                    .formatted(commit, table.location(), reason));
    TimelineInstant saved =
        timeline
            .write(commit)
            .filter(TimelineInstant::isCompleted)
            .orElseThrow(
                () ->
                    refusal.apply(
                        "that is no completed write on the active timeline. windrow timeline lists"
                            + " the instants"));
    LaterWrites later = new LaterWrites(table, saved);
    Set<InstantTime> undone = later.on(timeline);
    // Logs of version 6 that are named after an earlier compaction belong to the saved state.
    undone.removeIf(
        time ->
            time.isBefore(commit)
                && timeline.isPending(time)
                && timeline.write(time).filter(Timeline::isCompaction).isPresent());
    KeptFiles kept = new KeptFiles(table, timeline, undone, new DataFiles(table));
    List<String> files =
        new FileSystemView(table, timeline.without(undone::contains))
            .latestSlices().stream()
                .flatMap(slice -> slice.asInput().paths().stream())
                .filter(
                    path ->
                        DataFiles.Name.parse(path)
                            .filter(file -> kept.isKept(file.instant()))
                            .isPresent())
                .toList();
    Optional<String> loss = kept.lossInTable(files, clean -> true).or(later::archived);
    if (loss.isPresent()) {
      throw refusal.apply(loss.get());
    }
    return files;
  }
}
