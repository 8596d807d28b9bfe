package dev.windrow.planner;

import dev.windrow.events.Outbox;
import dev.windrow.events.Rounds;
import dev.windrow.events.Service;
import dev.windrow.events.TableMessage;
import dev.windrow.events.Topic;
import dev.windrow.events.Trouble;
import dev.windrow.events.kafka.Cluster;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.planner.clean.CleanService;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.staging.Controls;
import dev.windrow.table.staging.SetAside;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.transaction.Transaction;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plans for each table that a message names, when its trigger is due. */
public final class PlannerService implements Service {
  public static final String NAME = "planner";

  private static final Logger LOG = LoggerFactory.getLogger(PlannerService.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

  /** What spares a table needless work. Losing it costs one listing or one early plan. */
  private static final class Memory {
    private Optional<Barren> barren = Optional.empty();
    private Optional<InstantTime> lastPlan = Optional.empty();
    private Duration pause = Duration.ZERO;
    private Instant pausedAt = Instant.EPOCH;
  }

  /** A state of the table in which there was nothing to plan. */
  private record Barren(List<TimelineEntry> timeline, int hourOfDay, List<SetAside> setAside) {}

  private final Tables tables;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private final Rounds rounds;
  private final CleanService cleans;
  private final Map<String, Memory> memories = new HashMap<>();

  public PlannerService(Tables tables, Outbox outbox, MeterRegistry meters) {
    this.tables = tables;
    this.outbox = outbox;
    this.meters = meters;
    this.rounds = new Rounds(NAME, tables.platform(), meters);
    this.cleans =
        new CleanService(tables, outbox, meters, new Rounds(NAME, tables.platform(), meters));
  }

  public static Subscription subscription(Cluster cluster) {
    return Subscription.byTable(NAME, cluster, Topic.TIMELINE, Topic.PLANS);
  }

  /** Whether the service would make or take up a plan for this table now. */
  public static boolean hasWork(Table table, Timeline timeline) {
    return Trigger.of(table, timeline).isDue()
        && (new HudiPlans(table).next(timeline).isPresent()
            || !new Planner(table).propose(timeline).isEmpty());
  }

  /** Whatever a message says, the timeline decides. So any message is a prompt to read it. */
  @Override
  public void handle(TableMessage message) {
    rounds.prompt(message.table());
    cleans.handle(message);
  }

  @Override
  public void catchUp() {
    cleans.catchUp();
    rounds.visitDue(this::look);
  }

  public Optional<Trouble> trouble(String table) {
    return rounds.trouble(table).or(() -> cleans.trouble(table));
  }

  private Optional<Duration> look(String location) {
    Table table = tables.open(location);
    Timeline timeline = table.readTimeline();
    Memory memory = memories.computeIfAbsent(location, first -> new Memory());
    noteEnding(memory, timeline);
    Trigger trigger = Trigger.of(table, timeline);
    if (trigger.equals(Trigger.REQUESTED)) {
      memory.barren = Optional.empty();
      memory.pause = Duration.ZERO;
    }
    Barren state = new Barren(timeline.entries(), Planner.hourOfDay(table), SetAside.on(table));
    if (!trigger.isDue() || memory.barren.filter(state::equals).isPresent()) {
      return Optional.empty();
    }
    Optional<Planner.Scheduled> adopted =
        new HudiPlans(table).adoptNext(timeline, Transaction.BRIEF_WAIT);
    if (adopted.isPresent()) {
      announce(adopted.get(), memory);
      return Optional.empty();
    }
    if (!memory.pause.isZero() && !tables.platform().isStale(memory.pausedAt, memory.pause)) {
      return Optional.of(FIRST_PAUSE);
    }
    Planner planner = new Planner(table);
    Proposal proposal;
    try {
      proposal = planner.propose(timeline);
    } catch (DamagedInputs damaged) {
      damaged.reasons().forEach((path, reason) -> setAside(table, path, reason));
      return Optional.of(Duration.ZERO);
    }
    memory.barren = proposal.isEmpty() ? Optional.of(state) : Optional.empty();
    planner
        .schedule(proposal, timeline, trigger.reason(), Transaction.BRIEF_WAIT)
        .ifPresent(scheduled -> announce(scheduled, memory));
    if (trigger.equals(Trigger.REQUESTED)) {
      new Controls(table.storage()).clearRequest();
    }
    return Optional.empty();
  }

  private void setAside(Table table, String path, String reason) {
    SetAside.create(table, List.of(path), reason);
    LOG.error("{} Plans leave the file out for {}.", reason, SetAside.PERIOD.key());
  }

  /** Should the messages be lost, the committer finds the plan and sends its tasks. */
  private void announce(Planner.Scheduled scheduled, Memory memory) {
    memory.lastPlan = Optional.of(scheduled.time());
    meters.counter("windrow.planner.plans").increment();
    meters.counter("windrow.planner.groups").increment(scheduled.plan().groups().size());
    outbox.send(scheduled.messages(tables.platform().now()));
  }

  /** After each plan in a row that was rolled back, the next one waits twice as long. */
  private void noteEnding(Memory memory, Timeline timeline) {
    if (memory.lastPlan.isEmpty() || timeline.isPending(memory.lastPlan.get())) {
      return;
    }
    if (timeline.isCommitted(memory.lastPlan.get())) {
      memory.pause = Duration.ZERO;
    } else {
      Duration doubled = memory.pause.isZero() ? FIRST_PAUSE : memory.pause.multipliedBy(2);
      memory.pause = Collections.min(List.of(doubled, LONGEST_PAUSE));
      memory.pausedAt = tables.platform().now();
    }
    memory.lastPlan = Optional.empty();
  }
}
