package dev.windrow.planner.worker;

import dev.windrow.services.lake.Need;
import dev.windrow.services.lake.PlanAdmission;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanLimit;
import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.RecentWrites;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.Backoff;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes one table's plans of one kind as they fall due. It remembers the state in which planning
 * last found nothing, so that the table is not listed again until it changes, and it pauses after a
 * plan that committed nothing. Losing that memory costs one listing or a few early plans.
 */
final class PlanPacer {
  private static final Logger LOG = LoggerFactory.getLogger(PlanPacer.class);
  private static final Backoff PAUSES = new Backoff(Duration.ofSeconds(2), Duration.ofHours(1));

  private static final Duration BACKOFF_LOOKS = Duration.ofSeconds(30);

  /** Everything that a proposal depends on. */
  private record PlanningInputs(
      List<TimelineEntry> timeline,
      int hourOfDay,
      int settingsRevision,
      List<Quarantine> quarantined,
      Exclusions exclusions) {}

  private final PlanKind kind;
  private final PlanTrigger trigger;
  private final PlanAdmission admission;
  private final PlanAdmission.Ticket ticket;
  private final FileBackoff failingFiles = new FileBackoff(PAUSES);
  private Optional<PlanningInputs> nothingToPlanAt = Optional.empty();
  private Optional<ScheduledPlan> lastPlan = Optional.empty();
  private Duration pause = Duration.ZERO;
  private Instant pausedAt = Instant.EPOCH;

  PlanPacer(PlanKind kind, PlanAdmission admission) {
    this.admission = admission;
    this.ticket = admission.newTicket();
    this.kind = kind;
    this.trigger = kind.newTrigger();
  }

  PlanAdmission.Ticket ticket() {
    return ticket;
  }

  /**
   * Makes or adopts a plan if one is due and its turn has come. Returns when to check again without
   * a message.
   *
   * @param revision that of the settings before the table was opened
   */
  Optional<Duration> planIfDue(
      Table table, int revision, Timeline timeline, Consumer<ScheduledPlan> announce) {
    noteEnding(table, timeline);
    TriggerDecision due = trigger.evaluate(table, timeline);
    if (!due.isDue()) {
      return trigger.nextLook(table, timeline);
    }
    Consumer<ScheduledPlan> made = announce.andThen(plan -> lastPlan = Optional.of(plan));
    boolean isRequested = due.equals(TriggerDecision.REQUESTED);
    if (!isRequested && ticket.keepsWaiting()) {
      return Optional.empty();
    }
    if (due.isHudisPlan()) {
      Optional<Plan> next = new HudiPlans(table, kind).next(timeline).flatMap(timeline::plan);
      if (next.isEmpty() || ticket.request(Need.of(next.get().groups()), table.settings())) {
        new Planner(table, kind).adoptNext(timeline, Transaction.BRIEF_WAIT).ifPresent(made);
      }
      return Optional.empty();
    }
    Exclusions exclusions = isRequested ? Exclusions.NONE : exclusions(table, timeline);
    Optional<Duration> nextLook =
        exclusions.backingOff().isEmpty() && exclusions.hot().isEmpty()
            ? exclusions.recent().map(RecentWrites::settleTime).map(RecentWrites::lookInterval)
            : Optional.of(
                lookWithin(
                    table,
                    exclusions.backingOff().isEmpty()
                        ? HotGroups.timeToCool(table, timeline)
                        : BACKOFF_LOOKS));
    PlanningInputs inputs =
        new PlanningInputs(
            timeline.entries(),
            Proposal.hourOfDay(table),
            revision,
            Quarantine.on(table),
            exclusions);
    if (isRequested) {
      pause = Duration.ZERO;
    } else if (nothingToPlanAt.filter(inputs::equals).isPresent()) {
      return nextLook;
    }
    if (!pause.isZero() && !table.platform().isStale(pausedAt, pause)) {
      return Optional.of(
          lookWithin(table, Duration.between(table.platform().now(), pausedAt.plus(pause))));
    }
    Planner planner = new Planner(table, kind, kind.proposer(table, exclusions));
    try {
      Proposal proposal = planner.propose(timeline);
      nothingToPlanAt = proposal.isEmpty() ? Optional.of(inputs) : Optional.empty();
      if (!proposal.isEmpty()
          && !isRequested
          && !ticket.request(Need.of(proposal.groups()), table.settings())) {
        return Optional.empty();
      }
      planner.schedule(proposal, timeline, due.reason(), Transaction.BRIEF_WAIT).ifPresent(made);
    } catch (DamagedInputsException damaged) {
      damaged.reasons().forEach((input, reason) -> quarantine(table, input, reason));
      return Optional.of(Duration.ZERO);
    }
    if (isRequested) {
      new OperatorRequests(table.storage()).clearRequest();
    }
    return nextLook;
  }

  /** Where each look is billed, the next comes only when something will have changed. */
  private static Duration lookWithin(Table table, Duration untilChange) {
    boolean waits =
        table.storage().supports(Capability.COSTLY_REQUESTS)
            && untilChange.compareTo(PAUSES.first()) > 0;
    return waits ? untilChange : PAUSES.first();
  }

  private Exclusions exclusions(Table table, Timeline timeline) {
    return new Exclusions(
        trigger.recentWrites(table, timeline),
        trigger.hotGroups(table, timeline),
        failingFiles.waiting(table.platform()),
        Map.of(),
        PlanLimit.of(kind, table, timeline).atMost(admission.maxPlanBytes()));
  }

  private static void quarantine(Table table, ClusteringGroup.Input input, String reason) {
    Quarantine.create(table, input.paths(), reason);
    LOG.error("{} Plans leave the file out for {}.", reason, Quarantine.PERIOD.key());
  }

  /**
   * Each plan in a row that commits nothing doubles the pause, unless the next avoids the cause.
   */
  private void noteEnding(Table table, Timeline timeline) {
    if (lastPlan.isEmpty() || timeline.isPending(lastPlan.get().time())) {
      return;
    }
    ScheduledPlan plan = lastPlan.get();
    Optional<CommitNotes> notes =
        timeline.write(plan.time()).map(timeline::metadata).flatMap(CommitNotes::of);
    if (timeline.isCommitted(plan.time()) && notes.map(CommitNotes::droppedGroups).orElse(0) == 0) {
      pause = Duration.ZERO;
      trigger.noteCompletion();
    } else {
      boolean hasLearnt = trigger.noteLoss(plan, table, timeline);
      Set<String> failed =
          FailedGroups.of(table.storage(), plan.time()).map(FailedGroups::paths).orElse(Set.of());
      // Files that keep failing have their own backoff, so the table's pause does not grow.
      boolean hasFailedBefore = failingFiles.noteFailure(failed, table.platform());
      if (notes.map(CommitNotes::committedGroups).orElse(0) > 0) {
        pause = Duration.ZERO;
      } else {
        pause = hasLearnt ? PAUSES.first() : hasFailedBefore ? pause : PAUSES.next(pause);
      }
      pausedAt = table.platform().now();
    }
    lastPlan = Optional.empty();
  }
}
