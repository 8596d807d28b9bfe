package dev.windrow.committer;

import static java.util.stream.Collectors.toSet;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Detects that a Hudi writer runs or rolls back one of Windrow's plans, and yields to it. */
final class HudiTakeover {
  private HudiTakeover() {}

  static boolean hasBegun(PendingPlan pending) {
    return hasBegun(
        pending.timeline(),
        pending.instant(),
        pending.staging(),
        pending.kind().retriesUnderSameInstant());
  }

  /**
   * Windrow goes inflight or rolls back only after it has created an outcome file. That file is
   * read after the timeline, so a step that no outcome explains is Hudi's.
   */
  static boolean hasBegun(
      Timeline timeline, TimelineInstant plan, Staging staging, boolean retriesUnderSameInstant) {
    boolean hasRollback =
        retriesUnderSameInstant
            ? hasRollbackInRound(timeline, staging)
            : timeline.hasRollbackOf(plan.time());
    Optional<PlanOutcome> outcome = staging.outcome();
    if (outcome.filter(PlanOutcome::rollsBack).isPresent()) {
      return false;
    }
    return hasRollback
        || (plan.state() == State.INFLIGHT
            && (outcome.isEmpty() || staging.isHandedOver() || hasHudisMarkers(staging)));
  }

  /**
   * Whether the writer that took the plan over is surely gone. A running writer marks each file
   * before it creates it, so files without any marker are a dead run's. Otherwise only long silence
   * tells.
   */
  static boolean isAbandoned(PendingPlan pending) {
    boolean isBackToRequested =
        pending.kind().retriesUnderSameInstant() && pending.instant().state() == State.REQUESTED;
    return isLeftByRestore(pending)
        || (!pending.filesInPartitions().isEmpty()
            && !new Markers(pending.table().storage(), pending.time()).exist())
        || ((PlanDeadline.hasPassed(pending) || isBackToRequested)
            && StalledWriteDetector.isStalledService(pending.table(), pending.instant()));
  }

  /** Deletes Windrow's published files, which would double rows once Hudi completes the plan. */
  static PlanStatus giveWay(PendingPlan seen, Duration lockWait) {
    Table table = seen.table();
    boolean hasNothingToTakeBack =
        seen.staging().outcome().isEmpty()
            || (seen.staging().isHandedOver()
                && seen.staging().deletableFiles().noneMatch(table.storage()::hasFile));
    if (!hasNothingToTakeBack) {
      try (Transaction transaction = Transaction.begin(table, lockWait)) {
        PendingPlan.read(table, seen.time())
            .filter(HudiTakeover::hasBegun)
            .ifPresent(taken -> takeBack(transaction, taken.staging()));
      }
    }
    return new PlanStatus.TakenOver();
  }

  private static void takeBack(Transaction transaction, Staging staging) {
    staging.handOver();
    // Whoever holds the lock after this check will see the note, and will not complete.
    transaction.requireLock();
    staging.deleteAttempts();
    staging.undoMoves(Set.of());
  }

  /** For a plan that retries under its instant, the rollbacks of earlier rounds do not count. */
  private static boolean hasRollbackInRound(Timeline timeline, Staging staging) {
    return timeline.unfinishedRollbackOf(staging.plan()).isPresent()
        || staging
            .notedRollbacks()
            .filter(noted -> !noted.containsAll(timeline.rollbacksOf(staging.plan())))
            .isPresent();
  }

  private static boolean hasHudisMarkers(Staging staging) {
    Markers markers = new Markers(staging.storage(), staging.plan());
    List<String> marked = markers.markedFiles();
    return markers.writtenByHudi() || !staging.winnersFiles().collect(toSet()).containsAll(marked);
  }

  /** A restore by Hudi 1.x leaves undone plans inflight, and they must be rolled back first. */
  private static boolean isLeftByRestore(PendingPlan pending) {
    return !pending.kind().retriesUnderSameInstant()
        && !pending.timeline().hasRollbackOf(pending.time())
        && pending.timeline().with(Action.RESTORE).stream()
            .anyMatch(
                restore ->
                    restore.isCompleted()
                        && restore.time().isAfter(pending.time())
                        && pending.instant().entries().stream()
                            .allMatch(entry -> !entry.modified().isAfter(restore.startedAt())));
  }
}
