package dev.windrow.simulation;

import static java.util.stream.Collectors.toCollection;

import dev.windrow.events.Message;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import dev.windrow.testkit.MemoryEventLog;
import dev.windrow.timeline.TimelineService;
import dev.windrow.timeline.audit.Audit;
import dev.windrow.timeline.replay.AuditFinding;
import dev.windrow.timeline.replay.Replay;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A timeline service that looks only when it is told to, and whose events must agree with the
 * table.
 */
final class HistoryCheck {
  private final World world;
  private final Tables faultless;
  private final List<Message> log = new ArrayList<>();
  private final TimelineService watcher;

  HistoryCheck(World world) {
    this.world = world;
    faultless = world.faultless();
    watcher = new TimelineService(faultless, Disk.LOCATION, log::addAll, new SimpleMeterRegistry());
  }

  void look() {
    watcher.prompt(Disk.LOCATION);
    watcher.runDueWork();
  }

  /** Looks, and requires a clean audit and the table's own live files. */
  Replay check() {
    look();
    return requireAgreement(world, log, finding -> false);
  }

  static Replay requireAgreement(
      World world, List<? extends Message> log, Predicate<AuditFinding> isExcused) {
    Tables faultless = world.faultless();
    Replay replay = Replay.of(MemoryEventLog.of(log));
    List<AuditFinding> findings =
        Audit.of(replay, faultless, Disk.LOCATION, Optional.empty()).findings().stream()
            .filter(isExcused.negate())
            .toList();
    world.scheduler.require(findings.isEmpty(), "The audit finds fault.", findings);
    Table table = faultless.open(Disk.LOCATION);
    Timeline timeline = table.readTimeline();
    // A restore deletes a write's files before its instant.
    if (timeline.pendingMaintenance().filter(undo -> undo.action() == Action.RESTORE).isEmpty()) {
      Set<String> listed = withRows(world, new FileSystemView(table, timeline).latestSlices());
      Set<String> replayed = withRows(world, replay.latest().slices());
      world.scheduler.require(
          replayed.equals(listed), "Live files differ: replayed, listed.", replayed, listed);
    }
    return replay;
  }

  /**
   * Without the logs of version 6 that hold only undone blocks and the commands that cancel them.
   */
  private static Set<String> withRows(World world, List<FileSlice> slices) {
    Set<String> paths = paths(slices);
    world.logs.all().stream()
        .filter(
            log -> !world.version.hasSecondLayout() && world.logs.committedBlocks(log).isEmpty())
        .map(Logs.Log::path)
        .forEach(paths::remove);
    return paths;
  }

  static Set<String> paths(List<FileSlice> slices) {
    return slices.stream()
        .flatMap(slice -> slice.asInput().paths().stream())
        .collect(toCollection(TreeSet::new));
  }
}
