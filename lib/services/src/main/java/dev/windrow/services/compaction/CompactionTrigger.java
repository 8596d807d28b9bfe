package dev.windrow.services.compaction;

import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanQueue;
import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.time.Duration;
import java.util.Optional;

/** Decides when a table is due for a compaction or a log compaction. Not thread-safe. */
public final class CompactionTrigger implements PlanTrigger {
  private final PlanKind kind;
  private final PlanTrigger schedule;

  /**
   * All that the decision depends on.
   *
   * @param planAhead a pending plan of Windrow's that must end first
   * @param hudiPlan a plan that Hudi has scheduled and Windrow may adopt
   * @param scheduled whether enough logs have gathered
   * @param runningWrite a write that a plan made now would harm, as its action and time
   */
  record Snapshot(
      Optional<InstantTime> planAhead,
      Optional<InstantTime> hudiPlan,
      TriggerDecision scheduled,
      Optional<String> runningWrite) {}

  CompactionTrigger(PlanKind kind, PlanTrigger schedule) {
    this.kind = kind;
    this.schedule = schedule;
  }

  static TriggerDecision decide(Snapshot table) {
    if (table.planAhead().isPresent()) {
      return TriggerDecision.behind(table.planAhead().get());
    }
    if (table.hudiPlan().isPresent()) {
      return TriggerDecision.byHudi(table.hudiPlan().get());
    }
    return table.scheduled().isDue() && table.runningWrite().isPresent()
        ? new TriggerDecision(
            false,
            "%s, but the %s has to end first"
                .formatted(table.scheduled().reason(), table.runningWrite().get()))
        : table.scheduled();
  }

  @Override
  public TriggerDecision evaluate(Table table, Timeline timeline) {
    if (!kind.isEnabled(table.settings())) {
      return TriggerDecision.disabled(kind);
    }
    return new OperatorRequests(table.storage()).isPaused()
        ? TriggerDecision.PAUSED
        : afterWrite(table, timeline);
  }

  /** The decision of a writer that compacts inline, which ignores the services' switches. */
  public TriggerDecision afterWrite(Table table, Timeline timeline) {
    if (!kind.appliesTo(table)) {
      return new TriggerDecision(false, "a copy-on-write table has no logs");
    }
    return decide(
        new Snapshot(
            PlanQueue.firstAhead(kind, table, timeline),
            new HudiPlans(table, kind).next(timeline).map(TimelineInstant::time),
            wasCutShort(timeline) ? TriggerDecision.CONTINUED : schedule.evaluate(table, timeline),
            CompactionProposer.writeInTheWay(table, timeline)
                .filter(write -> StalledWriteDetector.describe(table, write).isEmpty())
                .map(write -> write.action().word() + " " + write.time())));
  }

  @Override
  public Optional<Long> commitsLeft(Table table, Timeline timeline) {
    return schedule.commitsLeft(table, timeline);
  }

  @Override
  public Optional<Duration> nextLook(Table table, Timeline timeline) {
    return schedule.nextLook(table, timeline);
  }

  /**
   * Whether the last plan left slices for the next, because they failed or to keep its deadline.
   */
  private boolean wasCutShort(Timeline timeline) {
    Optional<TimelineInstant> last = PlanQueue.lastCompleted(kind, timeline);
    return last.flatMap(timeline::plan)
            .flatMap(Plan::notes)
            .flatMap(PlanNotes::resumeAt)
            .isPresent()
        || last.map(timeline::metadata)
            .flatMap(CommitNotes::of)
            .filter(notes -> notes.failedGroups() > 0)
            .isPresent();
  }
}
