package dev.windrow.planner.worker;

import dev.windrow.services.plan.EarlierWrites;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.services.plan.PlanQueue;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanAdoption;
import dev.windrow.table.metadata.PlanCodec;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Transaction;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts plans of one kind on one table's timeline, checking each again under the table lock. */
public record Planner(Table table, PlanKind kind, PlanProposer proposer) {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

  public Planner(Table table, PlanKind kind) {
    this(table, kind, kind.proposer(table, Exclusions.NONE));
  }

  /** What a plan made now would hold. Writes nothing. */
  public Proposal propose(Timeline timeline) {
    return proposer.propose(timeline);
  }

  /**
   * Writes the requested instant, unless nothing is left to do once the lock is held. The proposal
   * was made from the timeline {@code seen}, and is refreshed if that has changed.
   */
  public Optional<ScheduledPlan> schedule(
      Proposal proposal, Timeline seen, String reason, Duration lockWait) {
    if (proposal.isEmpty()) {
      return Optional.empty();
    }
    proposer.requireNoHindrance(seen);
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      if (!PlanQueue.ahead(kind, table, timeline).isEmpty()) {
        return Optional.empty();
      }
      proposer.requireNoHindrance(timeline);
      Proposal current =
          timeline.entries().equals(seen.entries())
              ? proposal
              : proposer.refresh(proposal, timeline);
      return current.isEmpty()
          ? Optional.empty()
          : Optional.of(publish(transaction, proposer.toPlan(current, timeline, reason)));
    }
  }

  /** Throws if the next plan that Hudi has scheduled could not be carried out safely. */
  void checkAdoption(Timeline timeline) {
    proposer.check(timeline);
    new HudiPlans(table, kind).checkNext(timeline);
  }

  /** Adopts the next plan that Hudi has scheduled, if there still is one under the lock. */
  public Optional<ScheduledPlan> adoptNext(Timeline seen, Duration lockWait) {
    checkAdoption(seen);
    try (Transaction transaction = Transaction.begin(table, lockWait)) {
      Timeline timeline = table.readTimeline();
      table.requireNoMaintenance(timeline, "take up a plan of");
      return new HudiPlans(table, kind)
          .next(timeline)
          .flatMap(plan -> adopt(timeline, plan.time()));
    }
  }

  /** Hudi's plans do not record the pending writes, so all that are pending now are noted. */
  private Optional<ScheduledPlan> adopt(Timeline timeline, InstantTime time) {
    new PlanAdoption(table.storage(), time)
        .create(proposer.notes(timeline, "scheduled by Hudi", Optional.empty()));
    return table
        .readTimeline()
        .pendingPlan(time)
        .map(plan -> new ScheduledPlan(table.location(), time, plan));
  }

  private ScheduledPlan publish(Transaction transaction, Plan plan) {
    byte[] content = PlanCodec.encode(plan, table.storage());
    InstantTime time = transaction.newServiceTime();
    new Heartbeat(table.storage(), time).start();
    transaction.publish(
        InstantFile.requested(time, plan.kind().actionIn(table.version())), content);
    ScheduledPlan scheduled = new ScheduledPlan(table.location(), time, plan);
    LOG.info(
        "Planned {} {} of {}: {} in {} ({}).",
        kind.label(),
        time,
        table.location(),
        Numbers.count(scheduled.inputFiles(), "file"),
        Numbers.count(plan.groups().size(), "group"),
        scheduled.reason());
    EarlierWrites.note(kind.commitRules(), table, table::readTimeline, time);
    return scheduled;
  }
}
