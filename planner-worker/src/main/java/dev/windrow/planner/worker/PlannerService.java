package dev.windrow.planner.worker;

import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TableScheduler;
import dev.windrow.events.Topic;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.services.lake.PlanAdmission;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanQueue;
import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.RefusalLog;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Plans for each table that a message names, when one of its triggers is due. */
public final class PlannerService implements Service {
  public static final String NAME = "planner";

  private final Tables tables;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private final TableScheduler scheduler;
  private final CleanPlanningService cleans;
  private final ExpiryService expiry;
  private final RefusalLog refusals;
  private final Map<String, Map<PlanKind, PlanPacer>> pacers = new HashMap<>();

  private final PlanAdmission admission;
  private int revision;

  public PlannerService(Tables tables, Outbox outbox, MeterRegistry meters) {
    this(tables, outbox, meters, new PlanAdmission(tables.settings(), tables.platform()));
  }

  /** A planner whose plans take turns with those of the others in its process. */
  public PlannerService(
      Tables tables, Outbox outbox, MeterRegistry meters, PlanAdmission admission) {
    this.admission = admission;
    this.revision = tables.settings().revision();
    this.tables = tables;
    this.refusals =
        new RefusalLog(() -> meters.counter("windrow.table.failures", "service", NAME).increment());
    this.outbox = outbox;
    this.meters = meters;
    this.scheduler = new TableScheduler(NAME, tables.platform(), meters);
    this.expiry =
        new ExpiryService(
            tables, meters, new TableScheduler(NAME, tables.platform(), meters), refusals);
    this.cleans =
        new CleanPlanningService(
            tables, outbox, meters, new TableScheduler(NAME, tables.platform(), meters));
  }

  public static Subscription subscription(KafkaCluster cluster) {
    return Subscription.byTable(NAME, cluster, Topic.TIMELINE, Topic.PLANS);
  }

  /** Whether the service would make or take up a plan, or drop an expired partition, now. */
  public static boolean hasWork(Table table, Timeline timeline) {
    return hasWork(table, timeline, () -> {});
  }

  /** Like the method above, and calls back for each plan that is due but refused. */
  public static boolean hasWork(Table table, Timeline timeline, Runnable onRefusal) {
    return PlanQueue.kinds(table, timeline).stream()
            .anyMatch(kind -> hasWork(table, timeline, kind, onRefusal))
        || ExpiryService.hasWork(table, timeline, onRefusal);
  }

  private static boolean hasWork(
      Table table, Timeline timeline, PlanKind kind, Runnable onRefusal) {
    PlanTrigger rule = kind.newTrigger();
    TriggerDecision trigger = rule.evaluate(table, timeline);
    try {
      if (trigger.isHudisPlan()) {
        new Planner(table, kind).checkAdoption(timeline);
        return true;
      }
      boolean isCooling = rule.isAwaitingHotFiles(table, timeline);
      return (trigger.isDue() || isCooling)
          && !new Planner(table, kind).propose(timeline).isEmpty();
    } catch (RefusalException refused) {
      onRefusal.run();
      return false;
    }
  }

  /** Any message only prompts the planner to read the timeline, which alone decides. */
  @Override
  public void handle(TableMessage message) {
    scheduler.prompt(message.table());
    cleans.handle(message);
  }

  @Override
  public boolean hasDueWork() {
    return scheduler.hasDueVisit()
        || cleans.hasDueWork()
        || expiry.hasDueWork()
        || revision != tables.settings().revision()
        || pacers.values().stream().anyMatch(PlannerService::wantsVisit);
  }

  @Override
  public void runDueWork() {
    if (revision != tables.settings().revision()) {
      revision = tables.settings().revision();
      pacers.keySet().forEach(table -> handle(new PlanMessage.TableWatched(table, 0)));
    }
    pacers.forEach(
        (table, kinds) -> {
          if (wantsVisit(kinds)) {
            scheduler.prompt(table);
          }
        });

    cleans.runDueWork();
    scheduler.visitDue(this::visit);
    expiry.runDueWork();
  }

  public Optional<TableFailure> tableFailure(String table) {
    return scheduler
        .tableFailure(table)
        .or(() -> cleans.tableFailure(table))
        .or(() -> expiry.tableFailure(table));
  }

  private static boolean wantsVisit(Map<PlanKind, PlanPacer> kinds) {
    for (PlanPacer pacer : kinds.values()) {
      if (pacer.ticket().wantsVisit()) {
        return true;
      }
    }
    return false;
  }

  /** A table that fails or is only observed gives up its places to the others. */
  private Optional<Duration> visit(String location) {
    Map<PlanKind, PlanPacer> kinds = pacers.computeIfAbsent(location, first -> new HashMap<>());
    PlansInFlight inFlight = new PlansInFlight();
    try {
      Table table = tables.open(location);
      expiry.promptIfDue(table);
      return ServingMode.of(table).isObserved() ? Optional.empty() : plan(table, kinds, inFlight);
    } finally {
      kinds.forEach((kind, pacer) -> pacer.ticket().settle(inFlight.bytesOf(kind)));
    }
  }

  /** Tries every kind of plan, so that a failure of one kind holds up no other. */
  private Optional<Duration> plan(
      Table table, Map<PlanKind, PlanPacer> kinds, PlansInFlight inFlight) {
    Timeline timeline = table.readTimeline();
    inFlight.addPending(table, timeline, admission.waitingPlans() > 0);
    List<ScheduledPlan> made = new ArrayList<>();
    Consumer<ScheduledPlan> onPlan =
        plan -> {
          made.add(plan);
          inFlight.add(plan.plan());
          announce(plan, timeline);
        };
    List<Duration> delays = new ArrayList<>();
    List<WindrowException> failures = new ArrayList<>();
    for (PlanKind kind : PlanQueue.kinds(table, timeline)) {
      PlanPacer pacer = kinds.computeIfAbsent(kind, first -> new PlanPacer(kind, admission));
      Supplier<Timeline> latest = () -> made.isEmpty() ? timeline : table.readTimeline();
      Runnable planning =
          () -> pacer.planIfDue(table, revision, latest.get(), onPlan).ifPresent(delays::add);
      try {
        refusals.attempt(table, kind.operation(), planning);
      } catch (WindrowException failure) {
        failures.add(failure);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return delays.stream().min(Comparator.naturalOrder());
  }

  /** Sends the plan's tasks. If they are lost, the committer finds the plan and sends them. */
  private void announce(ScheduledPlan scheduled, Timeline timeline) {
    Instant now = tables.platform().now();
    meters.counter("windrow.planner.plans").increment();
    meters.counter("windrow.planner.groups").increment(scheduled.plan().groups().size());
    outbox.send(scheduled.messages(now));
    timeline.completedChanges().stream()
        .flatMap(write -> write.entries().stream())
        .map(TimelineEntry::modified)
        .max(Comparator.naturalOrder())
        .map(commit -> now.isAfter(commit) ? Duration.between(commit, now) : Duration.ZERO)
        .ifPresent(delay -> meters.timer("windrow.planner.commit.to.plan").record(delay));
  }
}
