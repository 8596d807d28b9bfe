package dev.windrow.committer;

import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.ResultMessage;
import dev.windrow.events.RewriteTask;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TableScheduler;
import dev.windrow.events.Topic;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Advances the plans of each table that a message names, and keeps at it while one is pending. */
public final class CommitterService implements Service {
  public static final String NAME = "committer";

  public static final String GROUPS_METER = "windrow.committer.groups";
  public static final String WASTE_METER = "windrow.committer.bytes.wasted";

  private static final Logger LOG = LoggerFactory.getLogger(CommitterService.class);
  private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(1);

  /**
   * A visit costs more in a larger plan, so the pause between visits is a millisecond for each of
   * its groups, but no less than this and no more than {@link #LONGEST_PAUSE_MILLIS}.
   */
  private static final long SHORTEST_PAUSE_MILLIS = 1_000;

  private static final long LONGEST_PAUSE_MILLIS = 20_000;

  /**
   * Where each visit is billed, a rewrite is left alone for longer. Its last result still prompts
   * one.
   */
  private static final long COSTLY_PAUSE_MILLIS = 5_000;

  private final Tables tables;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private final TableScheduler scheduler;
  private final HousekeepingService housekeeping;
  private final PlanAgeGauges ages;
  private final Map<String, Instant> lastSweep = new HashMap<>();
  private final Map<String, Map<InstantTime, PlanWatch>> watches = new HashMap<>();
  private final Map<String, FinishedGroups> finished = new HashMap<>();

  public CommitterService(Tables tables, Outbox outbox, MeterRegistry meters) {
    this.tables = tables;
    this.outbox = outbox;
    this.meters = meters;
    this.scheduler = new TableScheduler(NAME, tables.platform(), meters);
    this.housekeeping =
        new HousekeepingService(
            tables, meters, new TableScheduler(NAME, tables.platform(), meters));
    this.ages = new PlanAgeGauges(meters, tables.platform());
  }

  /** The topics that the committer reads, partitioned by table. */
  public static Topic[] topics() {
    return new Topic[] {Topic.PLANS, Topic.RESULTS};
  }

  @Override
  public void handle(TableMessage message) {
    if (!(message instanceof ResultMessage result) || isWorthAVisit(result)) {
      scheduler.prompt(message.table());
    }
    if (message instanceof PlanMessage) {
      housekeeping.handle(message);
    }
  }

  @Override
  public boolean hasDueWork() {
    return scheduler.hasDueVisit() || housekeeping.hasDueWork();
  }

  @Override
  public void runDueWork() {
    scheduler.visitDue(this::visit);
    housekeeping.runDueWork();
  }

  public Optional<TableFailure> tableFailure(String table) {
    return scheduler.tableFailure(table).or(() -> housekeeping.tableFailure(table));
  }

  /** A result costs no request: only the last one that a plan waits for leads to a visit. */
  private boolean isWorthAVisit(ResultMessage result) {
    if (result instanceof ResultMessage.GroupProgress) {
      return false;
    }
    PlanWatch watch = watches.getOrDefault(result.table(), Map.of()).get(result.plan());
    return watch == null || watch.noteResult(result.group());
  }

  private Optional<Duration> visit(String location) {
    Table table = tables.open(location);
    if (ServingMode.of(table).isObserved()) {
      return Optional.empty();
    }
    Timeline timeline = table.readTimeline();
    FinishedGroups known = finished.computeIfAbsent(location, first -> new FinishedGroups());
    known.keepOnlyPending(timeline);
    Map<InstantTime, PlanWatch> watched =
        watches.computeIfAbsent(location, first -> new HashMap<>());
    watched.keySet().removeIf(plan -> !timeline.isPending(plan));
    Committer committer = new Committer(table, Transaction.BRIEF_WAIT, known);
    List<TimelineInstant> plans = timeline.pendingOwnPlans();
    ages.note(location, plans);
    List<String> obstacles = new ArrayList<>();
    long rewritingGroups = 0;
    boolean isWaitingForWriters = false;
    for (TimelineInstant plan : plans) {
      PlanWatch watch =
          watched.computeIfAbsent(plan.time(), time -> new PlanWatch(table, time, meters));
      PlanStatus status = committer.advance(plan.time());
      List<RewriteTask> again = watch.noteStatus(status, table.settings().get(TableSettings.LEASE));
      outbox.send(again);
      meters.counter("windrow.committer.tasks.resent").increment(again.size());
      obstacle(table, plan.time(), status).ifPresent(obstacles::add);
      isWaitingForWriters |= status instanceof PlanStatus.Waiting;
      if (status instanceof PlanStatus.Rewriting) {
        rewritingGroups += timeline.plan(plan).map(own -> own.groups().size()).orElse(0);
      }
    }
    committer.clearUp(outbox).forEach(this::report);
    Instant swept = lastSweep.get(location);
    if (swept == null || tables.platform().isStale(swept, SWEEP_INTERVAL)) {
      committer.sweep();
      lastSweep.put(location, tables.platform().now());
    }
    boolean isLockFree = OrphanSweeper.freeLock(table, Duration.ZERO);
    if (!obstacles.isEmpty()) {
      throw new TransientException(obstacles.get(0));
    }
    long shortest =
        isWaitingForWriters || !table.storage().supports(Capability.COSTLY_REQUESTS)
            ? SHORTEST_PAUSE_MILLIS
            : COSTLY_PAUSE_MILLIS;
    long pause = Math.max(shortest, Math.min(rewritingGroups, LONGEST_PAUSE_MILLIS));
    return plans.isEmpty() && isLockFree ? Optional.empty() : Optional.of(Duration.ofMillis(pause));
  }

  /** What keeps a plan from ending until an operator steps in. */
  private static Optional<String> obstacle(Table table, InstantTime plan, PlanStatus status) {
    if (status instanceof PlanStatus.TakenOver taken) {
      return Optional.of(taken.describe(table.location(), plan));
    }
    return status instanceof PlanStatus.Waiting
        ? PendingPlan.read(table, plan).flatMap(Conflicts::blockingDeadWrite)
        : Optional.empty();
  }

  private void report(PlanEnded ended) {
    meters.counter("windrow.committer.plans", "ending", ended.ending().name()).increment();
    meters.counter(GROUPS_METER, "result", "committed").increment(ended.groups().committed());
    meters
        .counter(GROUPS_METER, "result", "dropped")
        .increment((double) ended.groups().dropped() - ended.groups().failed());
    meters.counter(GROUPS_METER, "result", "failed").increment(ended.groups().failed());
    meters.counter(WASTE_METER).increment((double) ended.groups().wastedBytes());
    LOG.atLevel(ended.hasFailure() ? Level.ERROR : Level.INFO).log(ended.summary());
  }
}
