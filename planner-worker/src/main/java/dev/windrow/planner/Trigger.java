package dev.windrow.planner;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableService;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.staging.Controls;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Whether a plan is due. The static methods are about clustering.
 *
 * @param reason why, or why not
 * @param isHudisPlan whether what is due is to take up a plan that Hudi has scheduled
 */
public record Trigger(boolean isDue, String reason, boolean isHudisPlan) {
  static final Trigger REQUESTED = new Trigger(true, "an operator asked for it");
  private static final Trigger SETTLED =
      new Trigger(true, "the files that the last plan left out have settled");

  public Trigger(boolean isDue, String reason) {
    this(isDue, reason, false);
  }

  static Trigger behind(TimelineInstant pending) {
    return new Trigger(false, "plan %s is still pending".formatted(pending.time()));
  }

  static Trigger byHudi(TimelineInstant plan) {
    return new Trigger(true, "Hudi has scheduled plan " + plan.time(), true);
  }

  public static boolean isEnabled(Settings settings) {
    return TableService.CLUSTER.isOn(settings);
  }

  public static Trigger of(Table table, Timeline timeline) {
    Settings settings = table.settings();
    if (!isEnabled(settings)) {
      return new Trigger(false, TableService.SETTING.key() + " does not name cluster");
    }
    List<TimelineInstant> pending = PlanQueue.ahead(Plan.Kind.CLUSTERING, table, timeline);
    if (!pending.isEmpty()) {
      return behind(pending.get(0));
    }
    Controls controls = new Controls(table.storage());
    HudiPlans hudis = new HudiPlans(table, Plan.Kind.CLUSTERING);
    if (controls.isClusteringRequested()) {
      return hudis.next(timeline).map(Trigger::byHudi).orElse(REQUESTED);
    }
    if (controls.isPaused()) {
      return new Trigger(false, "the table is paused");
    }
    Optional<TimeWindow> window = settings.get(PlannerSettings.WINDOW);
    if (window.isPresent() && !window.get().contains(table.platform().now())) {
      return new Trigger(false, "outside the window " + window.get());
    }
    return hudis
        .next(timeline)
        .map(Trigger::byHudi)
        .orElseGet(
            () ->
                leftToSettle(timeline)
                        .filter(time -> RecentWrites.within(time, table, timeline).isEmpty())
                        .isPresent()
                    ? SETTLED
                    : afterCommits(table, timeline, settings.get(PlannerSettings.MAX_COMMITS)));
  }

  /** By the count of commits alone, as a writer that clusters inline decides. */
  public static Trigger afterCommits(Table table, Timeline timeline, int needed) {
    long commits = commitsSinceLastClustering(timeline);
    if (commits >= needed) {
      return new Trigger(true, Numbers.count(commits, "commit") + " since the last clustering");
    }
    // A timeline that archival keeps shorter than the count would never reach it.
    if (lastClustering(timeline).isEmpty()
        && !table.storage().list(table.properties().archiveFolder()).isEmpty()) {
      return new Trigger(true, "there has been no clustering since the last archived commit");
    }
    return resumeAt(timeline).isPresent()
        ? new Trigger(true, "the last plan had no room for every partition")
        : new Trigger(
            false, "%d of %d commits since the last clustering".formatted(commits, needed));
  }

  /** How many more commits make a clustering due. */
  public static long commitsLeft(Table table, Timeline timeline) {
    return Math.max(
        0,
        table.settings().get(PlannerSettings.MAX_COMMITS) - commitsSinceLastClustering(timeline));
  }

  /** Where the last clustering stopped, if it ran out of groups. */
  static Optional<String> resumeAt(Timeline timeline) {
    return lastNotes(timeline).flatMap(PlanNotes::resumeAt);
  }

  /** The settle time of the last clustering, if it left out recent files. */
  static Optional<Duration> leftToSettle(Timeline timeline) {
    return lastNotes(timeline).flatMap(PlanNotes::settleTime);
  }

  private static Optional<PlanNotes> lastNotes(Timeline timeline) {
    return lastClustering(timeline)
        .flatMap(timeline::clusteringPlan)
        .flatMap(ClusteringPlan::notes);
  }

  /** A write that began before the last plan and ended after it was not in that plan. */
  private static long commitsSinceLastClustering(Timeline timeline) {
    Optional<TimelineInstant> last = lastClustering(timeline);
    List<InstantTime> overlapping =
        lastNotes(timeline).map(PlanNotes::pendingWrites).orElse(List.of());
    return timeline.completedWrites().stream()
        .map(TimelineInstant::time)
        .filter(
            time -> last.isEmpty() || time.isAfter(last.get().time()) || overlapping.contains(time))
        .count();
  }

  private static Optional<TimelineInstant> lastClustering(Timeline timeline) {
    return timeline.completedWrites().stream()
        .filter(timeline::isClustering)
        .reduce((earlier, later) -> later);
  }
}
