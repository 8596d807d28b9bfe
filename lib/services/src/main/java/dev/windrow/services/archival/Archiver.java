package dev.windrow.services.archival;

import dev.windrow.services.archival.ArchivalSnapshot.Selection;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Archives a table's oldest instants. Any number may run, and be killed or paused at any step. */
public record Archiver(Table table) {
  /** A long backlog is archived in steps, so that writers get the lock in between. */
  private static final int COMMITS_IN_A_STEP = 250;

  /** Each step reads the whole timeline, so the number of steps must not grow with it. */
  private static final int MAX_STEPS = 10;

  /** Refuses settings that contradict each other. */
  public void checkSettings() {
    ArchivalThresholds.of(table, List.of());
  }

  /** Whether {@link #run} would move an instant now. */
  public boolean isDue(Timeline timeline) {
    return select(timeline, new StrayFileFinder(table))
        .filter(selection -> !selection.instants().isEmpty())
        .isPresent();
  }

  /** What {@link #run} would do, and what holds it. Changes nothing. */
  public ArchivalReport dryRun() {
    Timeline timeline = table.readTimeline();
    return report(timeline, select(timeline, new StrayFileFinder(table)));
  }

  /** Takes the lock only if there is something to archive. */
  public ArchivalReport run(Duration lockWait) {
    Timeline timeline = table.readTimeline();
    StrayFileFinder files = new StrayFileFinder(table);
    Optional<Selection> whole = select(timeline, files);
    List<InstantTime> writes = writesIn(whole);
    if (writes.isEmpty()) {
      return report(timeline, whole);
    }
    table.storage().requireAtomicCreate();
    ArchivalReport done = report(timeline, Optional.empty());
    int step = Math.max(COMMITS_IN_A_STEP, writes.size() / MAX_STEPS + 1);
    for (int end = step; end < writes.size() + step && done.hold().isEmpty(); end += step) {
      InstantTime keepFrom = end < writes.size() ? writes.get(end) : whole.orElseThrow().start();
      done = done.then(archiveUpTo(keepFrom, files, lockWait));
    }
    return done.orHeldBy(whole.flatMap(Selection::hold));
  }

  private ArchivalReport archiveUpTo(
      InstantTime keepFrom, StrayFileFinder files, Duration lockWait) {
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      Selection selection = ArchivalSnapshot.read(table, timeline, files, keepFrom).select();
      ArchivalReport report = report(timeline, Optional.of(selection));
      if (!selection.instants().isEmpty()) {
        table.storage().deleteFiles(selection.strays());
        OrphanSweeper.sweepBefore(selection.start(), table, timeline);
        table.archive().move(transaction, timeline, selection.instants());
      }
      return report;
    }
  }

  /** Returns nothing, and lists no data files, while archival is not due. */
  private Optional<Selection> select(Timeline timeline, StrayFileFinder files) {
    TableSupport.require(table, timeline, TableOperation.ARCHIVE);
    List<TimelineInstant> writes = timeline.completedWrites();
    return ArchivalThresholds.of(table, writes)
        .keepFrom(writes)
        .or(() -> endOfUnfinishedMove(timeline))
        .map(keepFrom -> ArchivalSnapshot.read(table, timeline, files, keepFrom).select());
  }

  /** An archiver deletes the oldest requested file first, so a killed run leaves it missing. */
  private Optional<InstantTime> endOfUnfinishedMove(Timeline timeline) {
    List<TimelineInstant> writes = timeline.completedWrites();
    if (writes.isEmpty()
        || ArchivalSnapshot.upTo(timeline.instants(), writes.get(writes.size() - 1).time()).stream()
            .limit(1)
            .allMatch(oldest -> oldest.file(State.REQUESTED).isPresent())) {
      return Optional.empty();
    }
    return table.archive().lacking(writes).stream()
        .map(TimelineInstant::time)
        .findFirst()
        .filter(writes.get(0).time()::isBefore);
  }

  private ArchivalReport report(Timeline timeline, Optional<Selection> selection) {
    ArchivalThresholds kept = ArchivalThresholds.of(table, timeline.completedWrites());
    return new ArchivalReport(
        selection.map(Selection::instants).orElse(List.of()).stream()
            .map(TimelineInstant::file)
            .toList(),
        timeline.completedWrites().size() - writesIn(selection).size(),
        kept.max(),
        kept.isRaised(),
        selection.map(Selection::strays).orElse(List.of()),
        selection.flatMap(Selection::hold));
  }

  private static List<InstantTime> writesIn(Optional<Selection> selection) {
    return ArchivalSnapshot.writeTimes(selection.map(Selection::instants).orElse(List.of()))
        .toList();
  }
}
