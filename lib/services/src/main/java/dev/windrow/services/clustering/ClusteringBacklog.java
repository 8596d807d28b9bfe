package dev.windrow.services.clustering;

import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.Optional;

/**
 * The commits since a table's last clustering. Inline clustering is triggered by this alone.
 *
 * @param needed the number of commits at which a plan is due
 * @param isCountLost whether commits have been archived and no clustering is active, so that the
 *     count might never be reached
 * @param wasCutShort whether the last plan left work for the next
 */
public record ClusteringBacklog(
    long commits, int needed, boolean isCountLost, boolean wasCutShort) {
  public static ClusteringBacklog read(Table table, Timeline timeline, int needed) {
    Optional<InstantTime> last = lastClustering(timeline).map(TimelineInstant::time);
    Optional<PlanNotes> notes = lastNotes(timeline);
    // A write that began before the last plan and ended after it was not in that plan.
    List<InstantTime> overlapping = notes.map(PlanNotes::pendingWrites).orElse(List.of());
    long commits =
        timeline.completedWrites().stream()
            .map(TimelineInstant::time)
            .filter(
                time -> last.isEmpty() || time.isAfter(last.get()) || overlapping.contains(time))
            .count();
    return new ClusteringBacklog(
        commits,
        needed,
        commits < needed
            && last.isEmpty()
            && !table.storage().list(table.properties().archiveFolder()).isEmpty(),
        notes.flatMap(PlanNotes::resumeAt).isPresent()
            || lastClustering(timeline)
                .flatMap(done -> CommitNotes.of(timeline.metadata(done)))
                .filter(done -> done.droppedGroups() > 0)
                .isPresent());
  }

  public TriggerDecision trigger() {
    if (commits >= needed) {
      return new TriggerDecision(
          true, Numbers.count(commits, "commit") + " since the last clustering");
    }
    if (isCountLost) {
      return new TriggerDecision(
          true, "there has been no clustering since the last archived commit");
    }
    return wasCutShort
        ? TriggerDecision.CONTINUED
        : new TriggerDecision(
            false, "%d of %d commits since the last clustering".formatted(commits, needed));
  }

  /** Windrow's notes on the last clustering that completed. */
  static Optional<PlanNotes> lastNotes(Timeline timeline) {
    return lastClustering(timeline)
        .flatMap(timeline::clusteringPlan)
        .flatMap(ClusteringPlan::notes);
  }

  private static Optional<TimelineInstant> lastClustering(Timeline timeline) {
    return timeline.completedWrites().stream()
        .filter(timeline::isClustering)
        .reduce((earlier, later) -> later);
  }
}
