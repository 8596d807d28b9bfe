package dev.windrow.services.clustering;

import dev.windrow.services.plan.RecentWrites;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Learns how old a file must be before it is clustered. One update to an input loses its whole
 * group, so beside a writer that keeps updating new rows, plans must leave out the new files.
 */
final class SettleTime {
  /** An update to a file older than this says nothing about how new files are updated. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private static final Duration HALF_LIFE = Duration.ofHours(1);
  private static final int MAX_HALVINGS = 30;

  private Duration learnt = Duration.ZERO;
  private Instant lastLoss = Instant.EPOCH;
  private boolean wasLastPlanLost;

  Duration of(Table table) {
    return Collections.max(
        List.of(
            table.settings().get(ClusteringSettings.SETTLE_TIME).orElse(Duration.ZERO),
            learntBy(table.platform().now())));
  }

  void noteCompletion() {
    wasLastPlanLost = false;
  }

  /**
   * Raises the settle time to twice the age at which writers updated the plan's inputs, unless only
   * one plan has lost groups. Returns whether the time has grown.
   */
  boolean noteLoss(ScheduledPlan plan, Table table, Timeline timeline) {
    Optional<Duration> reach =
        RecentWrites.agesWhenChanged(plan, timeline).stream()
            .filter(age -> age.compareTo(LONGEST) < 0)
            .max(Comparator.naturalOrder());
    Instant now = table.platform().now();
    Duration known = learntBy(now);
    boolean isPattern = wasLastPlanLost || !known.isZero();
    wasLastPlanLost = reach.isPresent();
    if (reach.isEmpty() || !isPattern) {
      return false;
    }
    Duration needed = Collections.min(List.of(reach.get().multipliedBy(2), LONGEST));
    boolean hasGrown = needed.compareTo(of(table)) > 0;
    learnt = Collections.max(List.of(known, needed));
    lastLoss = now;
    return hasGrown;
  }

  private Duration learntBy(Instant now) {
    long halvings = Duration.between(lastLoss, now).abs().dividedBy(HALF_LIFE);
    return Duration.ofMillis(learnt.toMillis() >> Math.min(halvings, MAX_HALVINGS));
  }
}
