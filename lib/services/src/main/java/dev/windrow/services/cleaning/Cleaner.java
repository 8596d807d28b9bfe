package dev.windrow.services.cleaning;

import dev.windrow.services.ManagerSettings;
import dev.windrow.services.TableService;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.metadata.CleanCodec;
import dev.windrow.table.metadata.CleanNotes;
import dev.windrow.table.metadata.CleanPlan;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.FileGroupVersions;
import dev.windrow.table.view.LogFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out pending cleans, Hudi's too. Files are deleted without the lock, and any number of
 * cleaners may run or resume one plan: the first to finish completes it.
 */
public record Cleaner(Table table, Duration lockWait) {
  private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);

  /** A clean and what it deletes. */
  public record Clean(InstantTime time, DeletableFiles deletions) {}

  /**
   * Whether the services finish pending cleans: because they clean, or writers hand theirs over.
   */
  public static boolean finishesPending(Settings settings) {
    return TableService.CLEAN.isOn(settings)
        || ManagerSettings.isHandedOver(TableService.CLEAN, settings);
  }

  public static List<TimelineInstant> pendingOn(Timeline timeline) {
    return timeline.with(Action.CLEAN).stream().filter(clean -> !clean.isCompleted()).toList();
  }

  public static Optional<TimelineInstant> lastCompletedOn(Timeline timeline) {
    return timeline.with(Action.CLEAN).stream()
        .filter(TimelineInstant::isCompleted)
        .reduce((earlier, later) -> later);
  }

  /** What {@link #finishPending} would delete. Writes nothing. */
  public List<Clean> preview(Timeline timeline) {
    return pendingOn(timeline).stream()
        .flatMap(
            clean ->
                planOf(clean, timeline).stream()
                    .map(plan -> new Clean(clean.time(), DeletableFiles.of(plan, table, timeline))))
        .toList();
  }

  /** Finishes every pending clean, oldest first, and gives those that this call completed. */
  public List<Clean> finishPending() {
    return finishPending(table.readTimeline());
  }

  public List<Clean> finishPending(Timeline seen) {
    List<Clean> done = new ArrayList<>();
    pendingOn(seen).forEach(clean -> finish(clean.time(), seen).ifPresent(done::add));
    return done;
  }

  /** Whether a Hudi writer has just begun a clean of its own, and is best left to end it. */
  public boolean isHudiAtWork(Timeline timeline) {
    Duration lease = table.settings().get(TableSettings.LEASE);
    boolean isHandedOver = ManagerSettings.isHandedOver(TableService.CLEAN, table.settings());
    return pendingOn(timeline).stream()
        .filter(clean -> !isHandedOver || clean.state() != State.REQUESTED)
        .filter(
            clean ->
                clean.entries().stream()
                    .anyMatch(entry -> !table.platform().isStale(entry.modified(), lease)))
        .anyMatch(clean -> planOf(clean, timeline).flatMap(CleanPlan::notes).isEmpty());
  }

  private Optional<Clean> finish(InstantTime time, Timeline seen) {
    Instant started = table.platform().now();
    TableSupport.require(table, seen, TableOperation.CLEAN);
    InstantFile inflight = InstantFile.inflight(time, Action.CLEAN);
    Optional<CleanPlan> plan = begin(inflight);
    if (plan.isEmpty()) {
      return Optional.empty();
    }
    Timeline timeline = table.readTimeline();
    table.requireNoMaintenance(timeline, "clean");
    DeletableFiles deletions = DeletableFiles.of(plan.get(), table, timeline);
    deletions
        .refusals()
        .forEach(
            (path, reason) ->
                LOG.warn(
                    "Clean {} of {} leaves {} alone: {}.", time, table.location(), path, reason));
    List<String> paths = deletions.files().stream().map(FileGroupVersions.DataFile::path).toList();
    deleteLogsFirst(paths);
    Optional<Clean> completed = Optional.empty();
    Optional<InstantTime> correction = Optional.empty();
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline now = table.readTimeline();
      boolean isPending = pending(time, now).isPresent();
      List<String> unrecorded = isPending ? List.of() : unrecorded(time, paths, now);
      if (isPending ? deletions.sparesFiles() : !unrecorded.isEmpty()) {
        correction = Optional.of(requestCorrection(transaction, plan.get(), timeline, unrecorded));
      }
      if (isPending) {
        transaction.completeClean(
            inflight,
            CleanCodec.encodeMetadata(
                time,
                plan.get(),
                paths,
                toRevisit(plan.get(), timeline),
                Duration.between(started, table.platform().now())));
        completed = Optional.of(new Clean(time, deletions));
      }
    }
    correction.ifPresent(next -> finish(next, timeline));
    return completed;
  }

  /** A log that has lost its base file would count as an older slice's. */
  private void deleteLogsFirst(List<String> paths) {
    Predicate<String> isLog = path -> LogFile.parseEither(RelativePaths.name(path)).isPresent();
    table.storage().deleteFiles(paths.stream().filter(isLog).toList());
    table.storage().deleteFiles(paths.stream().filter(isLog.negate()).toList());
  }

  /**
   * The deleted files that another cleaner left out when it completed the same clean, because it
   * saw a later savepoint. The metadata table still lists them.
   */
  private static List<String> unrecorded(InstantTime time, List<String> deleted, Timeline now) {
    return now.with(Action.CLEAN).stream()
        .filter(clean -> clean.time().equals(time))
        .flatMap(clean -> now.bytes(clean.file()).stream())
        .map(bytes -> Set.copyOf(CleanCodec.decodeDeletedFiles(bytes)))
        .flatMap(recorded -> deleted.stream().filter(path -> !recorded.contains(path)))
        .toList();
  }

  /**
   * Requests a clean whose plan shows that replaced files may still exist. It follows a clean that
   * had to spare files, since Hudi's archiver and Windrow read only the last plan. It lists only
   * files that are gone already.
   */
  private InstantTime requestCorrection(
      Transaction transaction, CleanPlan plan, Timeline timeline, List<String> gone) {
    Optional<InstantFile> earliestInstantToRetain =
        Stream.concat(
                plan.earliestInstantToRetain().stream(),
                timeline.with(Action.REPLACE_COMMIT).stream().map(TimelineInstant::file))
            .min(Comparator.comparing(InstantFile::time));
    CleanPlan correction =
        new CleanPlan(
            plan.policy(),
            earliestInstantToRetain,
            plan.lastCommit(),
            gone,
            Optional.of(new CleanNotes("", plan.retainedFrom(), Optional.empty())));
    InstantTime time = transaction.newServiceTime();
    transaction.publish(
        InstantFile.requested(time, Action.CLEAN),
        CleanCodec.encodePlan(correction, RetainedSlices.savepointsOn(timeline), table.storage()));
    return time;
  }

  /**
   * Hudi's next clean looks only at what was written since this one's window began, and at the
   * commits named here that have no savepoint by then. So each earlier replacecommit that may still
   * have files is named with the savepoints.
   */
  private static List<InstantTime> toRevisit(CleanPlan plan, Timeline timeline) {
    Optional<InstantTime> earliest = plan.earliestInstantToRetain().map(InstantFile::time);
    Stream<InstantTime> uncleared =
        timeline.with(Action.REPLACE_COMMIT).stream()
            .map(TimelineInstant::time)
            .filter(time -> plan.retainedFrom().filter(time::isBefore).isPresent())
            .filter(time -> earliest.filter(first -> !time.isBefore(first)).isPresent());
    return Stream.concat(RetainedSlices.savepointsOn(timeline).stream(), uncleared)
        .distinct()
        .toList();
  }

  /** Marks the clean inflight and returns its plan, unless the clean has ended. */
  private Optional<CleanPlan> begin(InstantFile inflight) {
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      table.requireNoMaintenance(timeline, "clean");
      TimelineInstant clean = pending(inflight.time(), timeline).orElse(null);
      if (clean == null) {
        return Optional.empty();
      }
      Optional<CleanPlan> plan = planOf(clean, timeline);
      if (plan.isEmpty()) {
        LOG.warn(
            "Removing clean {} of {}, whose writer died before it wrote a plan.",
            clean.time(),
            table.location());
        transaction.remove(clean);
      } else if (clean.state() == State.REQUESTED) {
        // Hudi 0.15 resumes a clean from the plan in this file.
        transaction.publish(inflight, timeline.decode(clean.file(), bytes -> bytes));
      }
      return plan;
    }
  }

  private static Optional<TimelineInstant> pending(InstantTime time, Timeline timeline) {
    return pendingOn(timeline).stream().filter(clean -> clean.time().equals(time)).findAny();
  }

  private static Optional<CleanPlan> planOf(TimelineInstant clean, Timeline timeline) {
    return clean.entries().stream()
        .filter(entry -> entry.bytes() > 0)
        .findFirst()
        .map(entry -> timeline.decode(entry.file(), CleanCodec::decodePlan));
  }
}
