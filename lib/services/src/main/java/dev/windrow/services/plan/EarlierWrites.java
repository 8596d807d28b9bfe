package dev.windrow.services.plan;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The writes that may have begun before a plan appeared, and so cannot know of it. They are noted
 * once the plan is visible: Hudi 0.15 begins a write without the lock, so the list in the plan
 * itself could miss one.
 */
public final class EarlierWrites {
  private EarlierWrites() {}

  /** Notes the pending writes, if the rules need them and no earlier call has done so. */
  public static void note(
      CommitRules rules, Table table, Supplier<Timeline> timelineWithPlan, InstantTime plan) {
    Staging staging = new Staging(table.storage(), plan);
    if (rules.needsEarlierWrites(table) && staging.earlierWrites().isEmpty()) {
      staging.noteEarlierWrites(
          timelineWithPlan.get().pendingChanges().stream().map(TimelineInstant::time).toList());
    }
  }

  /** Those of them that are still pending. Until they are noted, that is every pending write. */
  public static List<TimelineInstant> pending(Table table, Timeline timeline, InstantTime plan) {
    if (timeline.pendingChanges().isEmpty()) {
      return List.of();
    }
    Optional<List<InstantTime>> noted = new Staging(table.storage(), plan).earlierWrites();
    return timeline.pendingChanges().stream()
        .filter(write -> noted.map(times -> times.contains(write.time())).orElse(true))
        .toList();
  }
}
