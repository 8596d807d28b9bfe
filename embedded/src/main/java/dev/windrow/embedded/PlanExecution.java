package dev.windrow.embedded;

import dev.windrow.committer.Committer;
import dev.windrow.committer.FinishedGroups;
import dev.windrow.committer.PlanStatus;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.GroupCounts;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a scheduled plan to its end by calling an executor and the committer in turn. */
final class PlanExecution {
  static final Duration PAUSE = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(PlanExecution.class);

  private final Table table;
  private final Outbox outbox;
  private final Duration timeout;
  private volatile Optional<LocalTaskRunner> runningTasks = Optional.empty();
  private final FinishedGroups finished = new FinishedGroups();
  private volatile boolean stopping;

  PlanExecution(Table table, Outbox outbox, Duration timeout) {
    this.table = table;
    this.outbox = outbox;
    this.timeout = timeout;
  }

  /** Gives up a plan that cannot be finished, since no other process may come to continue it. */
  List<PlanEnded> run(ScheduledPlan plan) {
    try {
      return drive(plan);
    } catch (RuntimeException failure) {
      if (!Interrupts.isPending()) {
        throw failure;
      }
      stop();
      return Interrupts.deferredDuring(
          () -> {
            giveUp(plan, "Windrow was interrupted.");
            return committer().clearUp(outbox);
          });
    }
  }

  void stop() {
    stopping = true;
    runningTasks.ifPresent(LocalTaskRunner::stop);
  }

  boolean isStopping() {
    return stopping;
  }

  private List<PlanEnded> drive(ScheduledPlan plan) {
    Platform platform = table.platform();
    outbox.send(plan.messages(platform.now()));
    LocalTaskRunner tasks = new LocalTaskRunner(table, plan.plan(), outbox);
    runningTasks = Optional.of(tasks);
    Optional<Instant> waitingSince = Optional.empty();
    for (PlanStatus status = advance(plan.time());
        !(status instanceof PlanStatus.Ended);
        status = advance(plan.time())) {
      if (status instanceof PlanStatus.TakenOver taken) {
        throw new WindrowException(taken.describe(plan.table(), plan.time()));
      } else if (status instanceof PlanStatus.Retrying retrying
          && retrying.retry().failures() > 0) {
        return List.of(announceFailure(plan, retrying.retry()));
      } else if (stopping) {
        giveUp(plan, "Windrow was asked to stop.");
      } else if (status instanceof PlanStatus.Waiting waiting) {
        if (waitingSince.isEmpty()) {
          LOG.warn(
              "Plan {} waits up to {} s. {}", plan.time(), timeout.toSeconds(), waiting.reason());
          waitingSince = Optional.of(platform.now());
        } else if (platform.isStale(waitingSince.get(), timeout)) {
          giveUp(
              plan, "It waited %d s in vain. %s".formatted(timeout.toSeconds(), waiting.reason()));
        }
        platform.sleep(PAUSE);
      } else if (status instanceof PlanStatus.Rewriting rewriting) {
        if (rewriting.unattended().isEmpty()) {
          // Another process has the remaining groups, or died less than a lease ago.
          platform.sleep(PAUSE);
        }
        tasks.runSome(rewriting.unattended());
      }
    }
    return committer().clearUp(outbox);
  }

  private PlanEnded announceFailure(ScheduledPlan plan, PlanRetry retry) {
    PlanEnded ending =
        new PlanEnded(
            plan.table(),
            plan.time(),
            Ending.FAILED,
            retry.reason(),
            0,
            0,
            0,
            0,
            retry.since().toEpochMilli(),
            plan.plan().kind().label(),
            GroupCounts.NONE);
    outbox.send(List.of(ending));
    return ending;
  }

  private PlanStatus advance(InstantTime plan) {
    Interrupts.check();
    try {
      return committer().advanceWithoutBackoff(plan);
    } catch (TransientException temporary) {
      return new PlanStatus.Waiting(String.valueOf(temporary.getMessage()));
    }
  }

  /** Ends the plan. A kind that keeps its plan blocks no writer, so it stays pending. */
  private void giveUp(ScheduledPlan plan, String reason) {
    PlanKind kind = PlanKinds.of(plan.plan());
    if (kind.retriesUnderSameInstant()) {
      throw new WindrowException(
          "The %s %s of %s stays pending, and the next windrow %s continues it. %s"
              .formatted(
                  kind.label(), plan.time(), plan.table(), kind.operation().label(), reason));
    }
    if (committer().giveUp(plan.time(), reason) instanceof PlanStatus.Waiting waiting) {
      throw new WindrowException(
          "Plan %s of %s stays pending. %s".formatted(plan.time(), plan.table(), waiting.reason()));
    }
  }

  /** The table is opened again, since its properties can change during a long rewrite. */
  private Committer committer() {
    return new Committer(table.tables().open(table.location()), Transaction.BRIEF_WAIT, finished);
  }
}
