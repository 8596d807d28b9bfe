package dev.windrow.committer;

import static java.util.stream.Collectors.toSet;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.DroppedGroup;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.services.staging.Staging;
import dev.windrow.services.staging.Winners;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.EagerRollback;
import dev.windrow.table.transaction.FileRollback;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the files of the winners, which are the accepted attempts of their groups, part of the
 * table: inflight file, markers, moves, completion. A winner whose inputs a writer has touched is
 * dropped. Every step may have been done before, by a committer that died or one that still runs.
 *
 * @param impatience why the winners are dropped if a writer has to be waited for
 */
record Publication(
    Table table, Staging staging, Winners winners, Duration lockWait, Optional<String> impatience) {
  static final PlanStatus OVERTAKEN = new PlanStatus.Waiting("Another committer is ending it.");

  /** What is done under the lock once the groups are judged. It returns a status to stop with. */
  private interface Step {
    Optional<PlanStatus> take(Transaction transaction, PendingPlan pending, Verdict verdict);
  }

  PlanStatus run() {
    Optional<PlanStatus> stopped =
        asCommit(
            (transaction, pending, verdict) -> {
              goInflight(transaction, pending);
              return Optional.empty();
            });
    if (stopped.isPresent()) {
      return stopped.get();
    }
    Verdict verdict = Verdict.recorded(winners, staging.outcome());
    Markers markers = new Markers(table.storage(), time());
    ParallelRequests requests = ParallelRequests.to(table.storage());
    requests.forEach(verdict.files(), file -> mark(file, markers));
    requests.forEach(verdict.committing(), this::move);
    return asCommit(this::complete).orElseGet(PlanStatus.Ended::new);
  }

  /**
   * Under the lock, creates the next outcome file with COMMIT, which fences off other committers.
   * Then reads outcome and timeline again, judges each group, and only then takes the step. Returns
   * the plan's status if the step was not taken.
   */
  private Optional<PlanStatus> asCommit(Step step) {
    InstantTime time = time();
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Optional<PendingPlan> before = PendingPlan.read(table, time);
      if (before.isEmpty()
          || !before.get().staging().equals(staging)
          || HudiTakeover.hasBegun(before.get())) {
        return Optional.of(OVERTAKEN);
      }
      if (before.get().kind().retriesUnderSameInstant()) {
        staging.noteRollbacks(before.get().timeline().rollbacksOf(time));
      }
      Optional<PlanOutcome> mine = decideCommit(winners.dropped());
      Optional<PendingPlan> pending = PendingPlan.read(table, time);
      if (mine.isEmpty() || pending.isEmpty() || HudiTakeover.hasBegun(pending.get())) {
        return Optional.of(OVERTAKEN);
      }
      if (pending.get().instant().state() != before.get().instant().state()) {
        transaction.requireLock();
        staging.handOver(); // Only Hudi goes inflight without the lock.
        return Optional.of(new PlanStatus.TakenOver());
      }
      return judge(transaction, pending.get(), Verdict.recorded(winners, mine), step);
    }
  }

  /** Creates the next outcome, and returns it if it is still the latest. */
  private Optional<PlanOutcome> decideCommit(List<DroppedGroup> dropped) {
    Optional<PlanOutcome> mine = staging.decide(PlanOutcome.Decision.COMMIT, "", dropped);
    return mine.isPresent() && mine.equals(staging.outcome()) ? mine : Optional.empty();
  }

  private Optional<PlanStatus> judge(
      Transaction transaction, PendingPlan pending, Verdict recorded, Step step) {
    Verdict verdict = recorded.yieldingToWriters(pending);
    Optional<String> awaited = Conflicts.reasonToWait(pending, verdict.committing());
    if (awaited.isPresent() && impatience.isPresent()) {
      verdict = verdict.abandoned(impatience.get() + " " + awaited.get());
      awaited = Conflicts.reasonToWait(pending, verdict.committing());
    }
    Optional<String> obstacle = verdict.obstacle(pending);
    if (obstacle.isPresent()) {
      return Optional.of(
          PlanRollback.run(transaction, staging, PlanOutcome.Decision.YIELD, obstacle.get()));
    }
    if (isRolledBackInstead(pending, verdict, awaited.isPresent())) {
      return Optional.of(
          PlanRollback.run(transaction, staging, PlanOutcome.Decision.FAIL, verdict.reason()));
    }
    if (awaited.isPresent()) {
      return awaited.map(PlanStatus.Waiting::new);
    }
    if (!verdict.equals(recorded) && decideCommit(verdict.dropped()).isEmpty()) {
      return Optional.of(OVERTAKEN);
    }
    deleteDropped(transaction, verdict);
    return step.take(transaction, pending, verdict);
  }

  /**
   * A plan with no group left completes all the same, because a writer fails if a plan vanishes
   * while it reads it. It is rolled back only if it failed with no writer about, or cannot wait.
   */
  private boolean isRolledBackInstead(PendingPlan pending, Verdict verdict, boolean mustWait) {
    return verdict.committing().isEmpty()
        && !pending.kind().retriesUnderSameInstant()
        && (mustWait || (verdict.failedGroups() > 0 && !pending.hasWriters()));
  }

  /** A dropped winner's file has the plan's time, so readers would take it for committed. */
  private void deleteDropped(Transaction transaction, Verdict verdict) {
    Set<Integer> dropped = verdict.dropped().stream().map(DroppedGroup::group).collect(toSet());
    List<Manifest> losers =
        winners.winners().stream().filter(winner -> dropped.contains(winner.group())).toList();
    if (losers.isEmpty()) {
      return;
    }
    // Whoever holds the lock after this check will see the outcome, and will not commit them.
    transaction.requireLock();
    // The staged files go first, so that no paused committer can move one afterwards.
    losers.forEach(loser -> staging.attempt(loser.group(), loser.attempt()).discard());
    new FileRollback(table.storage(), time())
        .undoUnmarked(
            losers.stream()
                .flatMap(loser -> loser.files().stream())
                .map(WriteStat::path)
                .filter(path -> Markers.isNamedAfter(time(), path))
                .toList());
  }

  private void goInflight(Transaction transaction, PendingPlan pending) {
    if (pending.instant().state() == State.REQUESTED) {
      try {
        transaction.publish(InstantFile.inflight(time(), pending.instant().action()), new byte[0]);
      } catch (StorageException mayHaveLanded) {
        throw mayHaveLanded;
      } catch (TransientException refused) {
        // If the lock is still held, Hudi came first: only Hudi goes inflight without the lock.
        transaction.requireLock();
        pending.staging().handOver();
        throw refused;
      }
    }
  }

  private void mark(WriteStat file, Markers markers) {
    if (file.isLog()) {
      markers.markLog(file.path(), table.version());
    } else {
      markers.markCreated(file.path());
    }
  }

  private void move(Manifest manifest) {
    Attempt attempt = staging.attempt(manifest.group(), manifest.attempt());
    for (int index = 0; index < manifest.files().size(); index++) {
      if (table.storage().hasFile(attempt.stagedPath(index))) {
        table.storage().moveIfAbsent(attempt.stagedPath(index), manifest.files().get(index).path());
      }
    }
  }

  private Optional<PlanStatus> complete(
      Transaction transaction, PendingPlan pending, Verdict verdict) {
    Map<String, StorageEntry> moved =
        table.storage().statFiles(verdict.files().stream().map(WriteStat::path).toList());
    for (WriteStat file : verdict.files()) {
      Optional<StorageEntry> stored = Optional.ofNullable(moved.get(file.path()));
      if (stored.filter(found -> found.bytes() == file.bytes()).isEmpty()) {
        throw new WindrowException(
            "%s was written with %d bytes, and is now missing or of another size."
                .formatted(table.storage().locationOf(file.path()), file.bytes()));
      }
    }
    if (pending.kind().retriesUnderSameInstant()) {
      requireNoFilesOfEarlierRounds(pending, verdict);
    }
    // A process that was paused in an earlier round's rollback may have deleted the inflight file.
    goInflight(transaction, pending);
    EagerRollback.allowAfter(table, pending.timeline(), time());
    boolean isCompleted =
        transaction.completeService(
            InstantFile.inflight(time(), pending.instant().action()),
            PlanCommit.of(pending, verdict),
            () -> mayComplete(transaction, pending, verdict));
    return isCompleted
        ? Optional.empty()
        : Optional.of(new PlanStatus.Waiting("A write began as it was about to complete."));
  }

  private boolean mayComplete(Transaction transaction, PendingPlan pending, Verdict verdict) {
    return stillHolds(verdict, pending.timeline())
        && (!pending.rules().prepareCompletion(transaction, pending, verdict.committing())
            || stillHolds(verdict, pending.timeline()));
  }

  /**
   * Hudi 0.15 and 1.0 begin a write without the lock, so one may have appeared since the verdict.
   */
  private boolean stillHolds(Verdict verdict, Timeline judged) {
    return table.readTimeline().entries().equals(judged.entries())
        || PendingPlan.read(table, time())
            .filter(now -> Conflicts.reasonToWait(now, verdict.committing()).isEmpty())
            .filter(now -> verdict.yieldingToWriters(now).equals(verdict))
            .filter(now -> verdict.obstacle(now).isEmpty())
            .isPresent();
  }

  /** A file left by an earlier round has the plan's time, so readers would see it as committed. */
  private void requireNoFilesOfEarlierRounds(PendingPlan pending, Verdict verdict) {
    Set<String> own = verdict.files().stream().map(WriteStat::path).collect(toSet());
    for (String path : pending.filesInPartitions()) {
      if (!own.contains(path)) {
        throw new WindrowException(
            table.storage().locationOf(path) + " is left from an earlier run.");
      }
    }
  }

  private InstantTime time() {
    return staging.plan();
  }
}
