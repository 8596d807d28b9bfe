package dev.windrow.embedded;

import static java.util.stream.Collectors.toSet;

import dev.windrow.committer.Cancellation;
import dev.windrow.committer.Committer;
import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.archival.ArchivalReport;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.compaction.LogMergingKind;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.plan.PlanQueue;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.MetadataTableMaintenance;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a table service to its end with no broker, for commands, inline services and the API. */
public final class TableServiceRunner {
  private static final Logger LOG = LoggerFactory.getLogger(TableServiceRunner.class);
  private static final Duration CANCEL_PAUSE = Duration.ofMillis(100);

  /**
   * What a run of one kind of plan did.
   *
   * @param endings the ends of plans left pending by an earlier run or Hudi, then of its own
   * @param damage one sentence for each damaged slice that was not planned
   */
  public record Report(Proposal proposal, List<PlanEnded> endings, List<String> damage) {}

  private final Table table;
  private final Duration lockWait;
  private final Outbox outbox;
  private final Committer committer;
  private final PlanExecution execution;

  public TableServiceRunner(Table table) {
    this(table, message -> {});
  }

  /** The observer sees the messages that the services would have sent. */
  public TableServiceRunner(Table table, Consumer<Message> observer) {
    this.table = table;
    this.lockWait = table.settings().get(TableSettings.LOCK_WAIT);
    this.outbox = messages -> messages.forEach(observer);
    this.committer = new Committer(table, lockWait);
    this.execution = new PlanExecution(table, outbox, lockWait);
  }

  /** Ends the plans that are pending, then makes and carries out one more if there is work. */
  public Report run(PlanKind kind) {
    return run(
        kind,
        "asked for by windrow " + kind.operation().label().replace("log-", ""),
        timeline -> CommandPlanner.aroundWriters(table, kind, timeline));
  }

  /**
   * Runs one plan after another until none is left. It stops at a plan that loses a group. Beside
   * writers, whose commits always bring more work, it goes on only while plans are cut short and
   * reach new partitions.
   */
  public Report runUntilDone(PlanKind kind) {
    List<PlanEnded> endings = new ArrayList<>();
    Set<String> reached = new HashSet<>();
    while (true) {
      Report last = run(kind);
      endings.addAll(last.endings());
      boolean isWhole =
          !last.endings().isEmpty()
              && last.endings().stream()
                  .allMatch(
                      plan -> plan.ending() == Ending.COMPLETED && plan.groups().dropped() == 0);
      boolean goesOn =
          reached.addAll(last.proposal().plannedPartitions())
              && last.proposal().resumeAt().isPresent();
      if (execution.isStopping() || !isWhole || !(goesOn || wasQuiet(last))) {
        return new Report(last.proposal(), endings, last.damage());
      }
    }
  }

  /**
   * Does what {@link #run(PlanKind)} does, for a writer's own process, whose writes wait meanwhile.
   */
  Report runInline(PlanKind kind, String reason) {
    return run(kind, reason, timeline -> CommandPlanner.ofAll(table, kind, timeline));
  }

  /**
   * Runs one plan. A second takes the groups that failed in an earlier run, and the hot files if no
   * writer has shown itself during the first.
   */
  private Report run(PlanKind kind, String reason, Function<Timeline, CommandPlanner> planning) {
    Preflight.check(table, table.readTimeline(), kind);
    List<PlanEnded> endings = endPending(kind);
    Set<String> failedEarlier =
        FailedGroups.on(table.storage()).stream()
            .flatMap(groups -> groups.paths().stream())
            .collect(toSet());
    Report own = planAndCarryOut(kind, reason, planning, proposal -> true);
    endings.addAll(own.endings());
    boolean takesHotFiles = HotGroups.areLeftBy(own.proposal()) && wasQuiet(own);
    if (!kind.retriesUnderSameInstant()
        && (takesHotFiles || !failedEarlier.isEmpty())
        && own.endings().stream().anyMatch(plan -> plan.ending() == Ending.COMPLETED)) {
      Predicate<Proposal> isWanted =
          proposal ->
              takesHotFiles
                  || proposal.groups().stream()
                      .flatMap(group -> group.inputs().stream())
                      .anyMatch(input -> failedEarlier.contains(input.firstPath()));
      Report rest =
          planAndCarryOut(
              kind,
              reason,
              takesHotFiles ? timeline -> CommandPlanner.ofAll(table, kind, timeline) : planning,
              isWanted);
      endings.addAll(rest.endings());
      own = isWanted.test(rest.proposal()) ? rest : own;
    }
    return new Report(own.proposal(), endings, own.damage());
  }

  /** Whether a run's plan lost no group, and no write is pending or has begun since that plan. */
  private boolean wasQuiet(Report run) {
    Timeline timeline = table.readTimeline();
    return timeline.pendingChanges().isEmpty()
        && run.endings().stream()
            .allMatch(
                ended ->
                    ended.groups().dropped() == 0
                        && timeline.completedChanges().stream()
                            .noneMatch(write -> write.completionOrder().isAfter(ended.plan())));
  }

  /** Ends the plans that must go before a new one of this kind: Windrow's first, then Hudi's. */
  List<PlanEnded> endPending(PlanKind kind) {
    List<PlanEnded> endings = new ArrayList<>(committer.clearUp(outbox));
    OrphanSweeper.freeLock(table, lockWait);
    committer.sweep();
    Timeline earlier = table.readTimeline();
    List<TimelineInstant> ahead = PlanQueue.ahead(kind, table, earlier);
    for (TimelineInstant pending : earlier.pendingOwnPlans()) {
      Plan plan = earlier.plan(pending).orElseThrow();
      if (PlanKinds.of(plan).equals(kind) || ahead.contains(pending)) {
        LOG.warn("Plan {} is pending from an earlier run, and comes first.", pending.time());
        endings.addAll(execution.run(new ScheduledPlan(table.location(), pending.time(), plan)));
      }
    }
    HudiPlans hudiPlans = new HudiPlans(table, kind);
    for (Timeline timeline = table.readTimeline();
        !execution.isStopping() && hudiPlans.next(timeline).isPresent();
        timeline = table.readTimeline()) {
      new Planner(table, kind)
          .adoptNext(timeline, lockWait)
          .map(execution::run)
          .ifPresent(endings::addAll);
    }
    return endings;
  }

  /** Ends one plan. A plan of Hudi's is adopted only in its turn, after those that come first. */
  List<PlanEnded> end(InstantTime time) {
    Optional<Plan> plan = table.readTimeline().pendingPlan(time);
    if (plan.isEmpty()) {
      return List.of();
    }
    return plan.get().isOwnedByWindrow()
        ? execution.run(new ScheduledPlan(table.location(), time, plan.get()))
        : endPending(PlanKinds.of(plan.get()));
  }

  /** Plans all that is due and runs it once. */
  Report planAndCarryOut(PlanKind kind, String reason) {
    return planAndCarryOut(
        kind, reason, timeline -> CommandPlanner.ofAll(table, kind, timeline), proposal -> true);
  }

  /** If a pending write forbids planning, waits up to the lock's timeout. */
  private Report planAndCarryOut(
      PlanKind kind,
      String reason,
      Function<Timeline, CommandPlanner> planning,
      Predicate<Proposal> isWanted) {
    Instant start = table.platform().now();
    for (int tries = 0; ; tries++) {
      Timeline timeline = table.readTimeline();
      CommandPlanner planned = planning.apply(timeline);
      Planner planner = planned.planner();
      Proposal proposal = planned.proposal();
      if (execution.isStopping() || !isWanted.test(proposal)) {
        return new Report(proposal, List.of(), planned.damage());
      }
      try {
        Optional<ScheduledPlan> plan = schedule(planned, timeline, reason);
        return new Report(proposal, plan.map(execution::run).orElse(List.of()), planned.damage());
      } catch (TransientException blocked) {
        if (!planner.proposer().waitsForWrites()
            || execution.isStopping()
            || table.platform().isStale(start, lockWait)
            || !PlanQueue.ahead(kind, table, table.readTimeline()).isEmpty()) {
          throw blocked;
        }
        if (tries == 0) {
          LOG.warn("Waiting up to {} s. {}", lockWait.toSeconds(), blocked.getMessage());
        }
        table.platform().sleep(PlanExecution.PAUSE);
      }
    }
  }

  /** An interrupt can come just after the plan has appeared, which then has to be given up. */
  private Optional<ScheduledPlan> schedule(CommandPlanner planned, Timeline seen, String reason) {
    try {
      return planned.planner().schedule(planned.proposal(), seen, reason, lockWait);
    } catch (RuntimeException failure) {
      if (!Interrupts.isPending()) {
        throw failure;
      }
      return Optional.of(
          Interrupts.deferredDuring(() -> planSince(seen, reason)).orElseThrow(() -> failure));
    }
  }

  private Optional<ScheduledPlan> planSince(Timeline seen, String reason) {
    Timeline now = table.readTimeline();
    return now.pendingOwnPlans().stream()
        .filter(plan -> seen.write(plan.time()).isEmpty())
        .map(plan -> new ScheduledPlan(table.location(), plan.time(), now.plan(plan).orElseThrow()))
        .filter(plan -> plan.reason().equals(reason))
        .findFirst();
  }

  /**
   * Cancels a pending plan and clears up after it. Returns false if there was nothing to cancel.
   *
   * @param overridesHudi whether to end a plan that a Hudi writer may still be running
   */
  public boolean cancel(InstantTime plan, boolean overridesHudi) {
    boolean wasPending = new Cancellation(table, plan, overridesHudi).run(lockWait);
    committer.clearUp(outbox);
    return wasPending;
  }

  /**
   * Leaves a plan whose files a write changes to its committer, which drops those groups. A plan
   * that no process works on is ended, since Hudi could later run it and undo the write.
   */
  void makeWayForWriter(InstantTime plan) {
    boolean isSettled;
    try {
      isSettled = committer.concludeIfUnattended(plan);
    } catch (WindrowException failure) {
      LOG.debug("Plan {} cannot be completed, and is cancelled.", plan, failure);
      isSettled = false;
    }
    if (!isSettled) {
      cancelForWriter(plan);
    }
    try {
      new Committer(table, Transaction.BRIEF_WAIT).clearUp(outbox);
    } catch (WindrowException failure) {
      LOG.debug("Left the clearing up after {} to the next committer.", plan, failure);
    }
  }

  /** A committer may be ending the same plan, and either outcome will do. */
  private void cancelForWriter(InstantTime plan) {
    Instant start = table.platform().now();
    while (table.readTimeline().isPending(plan)) {
      try {
        if (!new Cancellation(table, plan, false).run(lockWait)) {
          break;
        }
      } catch (WindrowException failure) {
        boolean mayRetry =
            failure instanceof TransientException && !table.platform().isStale(start, lockWait);
        if (!mayRetry && table.readTimeline().isPending(plan)) {
          throw failure;
        }
        table.platform().sleep(CANCEL_PAUSE);
      }
    }
  }

  /** Schedules a plan if a write has made one due. The committer finds it and sends its tasks. */
  boolean scheduleIfDue(LogMergingKind kind) {
    Timeline timeline = table.readTimeline();
    TriggerDecision trigger = kind.newTrigger().afterWrite(table, timeline);
    if (!trigger.isDue() || trigger.isHudisPlan()) {
      return false;
    }
    CommandPlanner planned = CommandPlanner.ofAll(table, kind, timeline);
    planned.damage().forEach(LOG::warn);
    return planned
        .planner()
        .schedule(planned.proposal(), timeline, trigger.reason(), lockWait)
        .isPresent();
  }

  /** Finishes pending cleans, rolls back failed writes, then plans and runs one more clean. */
  public CleanRun.Report clean() {
    return new CleanRun(table).run();
  }

  CleanRun.Report cleanSinceLast() {
    return new CleanRun(table).runSinceLast();
  }

  /** Reports what {@link #clean} would do, and changes nothing. */
  public CleanRun.Report previewClean() {
    return new CleanRun(table).preview();
  }

  /** Compacts the metadata table if that is due, then archives the timeline. */
  public ArchivalReport archive() {
    MetadataTableMaintenance.run(table, lockWait);
    return new Archiver(table).run(lockWait);
  }

  /** Gives up the running plan, unless it is committing or its kind keeps it. Thread-safe. */
  public void stop() {
    execution.stop();
  }
}
