package dev.windrow.services.clustering;

import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanQueue;
import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.RecentWrites;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when the services cluster a table. Not thread-safe. */
final class ClusteringTrigger implements PlanTrigger {
  private static final Logger LOG = LoggerFactory.getLogger(ClusteringTrigger.class);

  private final SettleTime settleTime = new SettleTime();
  private final HotTurns hotTurns = new HotTurns();

  private final PlanKind kind;

  ClusteringTrigger(PlanKind kind) {
    this.kind = kind;
  }

  /**
   * All that the decision depends on.
   *
   * @param planAhead a pending plan of Windrow's that must end first
   * @param isRequested whether an operator has asked for a plan
   * @param hudiPlan a plan that Hudi has scheduled and Windrow may adopt
   * @param haveFilesSettled whether the last plan left out new files, and writers have rested since
   */
  record Snapshot(
      Optional<InstantTime> planAhead,
      boolean isRequested,
      boolean isPaused,
      Optional<TimeWindow> window,
      Instant now,
      Optional<InstantTime> hudiPlan,
      boolean haveFilesSettled,
      ClusteringBacklog backlog) {}

  static TriggerDecision decide(Snapshot table) {
    if (table.planAhead().isPresent()) {
      return TriggerDecision.behind(table.planAhead().get());
    }
    if (table.isRequested()) {
      return table.hudiPlan().map(TriggerDecision::byHudi).orElse(TriggerDecision.REQUESTED);
    }
    if (table.isPaused()) {
      return TriggerDecision.PAUSED;
    }
    if (table.window().isPresent() && !table.window().get().contains(table.now())) {
      return new TriggerDecision(false, "outside the window " + table.window().get());
    }
    if (table.hudiPlan().isPresent()) {
      return TriggerDecision.byHudi(table.hudiPlan().get());
    }
    return table.haveFilesSettled()
        ? new TriggerDecision(true, "the files that the last plan left out have settled")
        : table.backlog().trigger();
  }

  @Override
  public TriggerDecision evaluate(Table table, Timeline timeline) {
    if (!kind.isEnabled(table.settings())) {
      return TriggerDecision.disabled(kind);
    }
    OperatorRequests requests = new OperatorRequests(table.storage());
    TriggerDecision decision =
        decide(
            new Snapshot(
                PlanQueue.firstAhead(kind, table, timeline),
                requests.isClusteringRequested(),
                requests.isPaused(),
                table.settings().get(ClusteringSettings.WINDOW),
                table.platform().now(),
                new HudiPlans(table, kind).next(timeline).map(TimelineInstant::time),
                lastSettleTime(timeline)
                    .filter(time -> RecentWrites.within(time, table, timeline).isEmpty())
                    .isPresent(),
                backlog(table, timeline)));
    return decision.isDue() && !decision.isHudisPlan() && BucketIndex.isSimple(table, timeline)
        ? new TriggerDecision(false, "the buckets of a simple bucket index are never merged")
        : decision;
  }

  @Override
  public Optional<Long> commitsLeft(Table table, Timeline timeline) {
    ClusteringBacklog backlog = backlog(table, timeline);
    return Optional.of(Math.max(0, backlog.needed() - backlog.commits()));
  }

  @Override
  public Optional<Duration> nextLook(Table table, Timeline timeline) {
    Instant now = table.platform().now();
    return table
        .settings()
        .get(ClusteringSettings.WINDOW)
        .filter(window -> !window.contains(now))
        .map(window -> window.untilStart(now))
        .or(() -> lastSettleTime(timeline).map(RecentWrites::lookInterval));
  }

  @Override
  public Optional<RecentWrites> recentWrites(Table table, Timeline timeline) {
    return RecentWrites.within(settleTime.of(table), table, timeline);
  }

  @Override
  public HotGroups hotGroups(Table table, Timeline timeline) {
    return hotTurns.admit(HotGroups.of(table, timeline), table.platform());
  }

  @Override
  public boolean isAwaitingHotFiles(Table table, Timeline timeline) {
    return lastSettleTime(timeline).equals(Optional.of(HotGroups.SHORTEST_COOLING))
        && RecentWrites.within(HotGroups.SHORTEST_COOLING, table, timeline).isPresent();
  }

  @Override
  public void noteCompletion() {
    hotTurns.noteEnding(/* hasLostGroups= */ false);
    settleTime.noteCompletion();
  }

  @Override
  public boolean noteLoss(ScheduledPlan plan, Table table, Timeline timeline) {
    hotTurns.noteEnding(/* hasLostGroups= */ true);
    boolean hasGrown = settleTime.noteLoss(plan, table, timeline);
    if (hasGrown) {
      LOG.info(
          "Writers keep changing the new files of {}. Plans now leave out those of the last {} ms.",
          table.location(),
          Numbers.grouped(settleTime.of(table).toMillis()));
    }
    return hasGrown;
  }

  private static ClusteringBacklog backlog(Table table, Timeline timeline) {
    return ClusteringBacklog.read(
        table, timeline, table.settings().get(ClusteringSettings.MAX_COMMITS));
  }

  /** The settle time of the last clustering, if it left out recent files. */
  private static Optional<Duration> lastSettleTime(Timeline timeline) {
    return ClusteringBacklog.lastNotes(timeline).flatMap(PlanNotes::settleTime);
  }
}
