package dev.windrow.client.replace;

import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What an expiry does.
 *
 * @param cutoff the instant time before which a partition was last written, or made, if it has
 *     expired
 * @param postponed the expired partitions that are left to a later run, each with the reason
 * @param percent the share of the table's bytes in all expired partitions, rounded up
 * @param maxPercent the greatest share that may be dropped without force
 */
public record ExpiryPlan(
    String cutoff, ReplacePlan drop, Map<String, String> postponed, int percent, int maxPercent) {

  /** Plans on the planner's timeline, for partitions' ages at this moment. It changes nothing. */
  public static ExpiryPlan of(Table table, ReplacePlanner planner, Instant now) {
    TableSupport.require(table, planner.timeline(), TableOperation.EXPIRE);
    Settings settings = table.settings();
    boolean goesByCreation =
        ExpirySettings.strategyOf(table) == ExpirySettings.Strategy.KEEP_BY_CREATION_TIME;
    PartitionNames.requirePartitioned(table);
    int days = settings.get(ExpirySettings.DAYS);
    if (days == 0) {
      throw new WindrowException(
          "No partition of %s expires, since no age is given. Use --days, or set %s."
              .formatted(table.location(), ExpirySettings.DAYS.key()));
    }
    Instant moment = Collections.max(List.of(Instant.EPOCH, now.minus(Duration.ofDays(days))));
    InstantTime cutoff = InstantTime.of(LocalDateTime.ofInstant(moment, table.timelineZone()));
    PartitionAges ages = new PartitionAges(table, planner.timeline(), cutoff);
    Set<String> selected = Set.copyOf(settings.get(ExpirySettings.SELECTED));
    List<String> live = planner.livePartitions();
    List<String> expired =
        live.stream()
            .filter(path -> selected.isEmpty() || selected.contains(path))
            .filter(
                path ->
                    goesByCreation
                        ? ages.wasCreatedBefore(path, planner.slices(path))
                        : ages.wasLastWrittenBefore(path, planner.slices(path)))
            .toList();

    List<String> dropping = new ArrayList<>();
    Map<String, String> postponed = new TreeMap<>();
    for (String path : expired) {
      planner
          .obstacleIn(path)
          .or(
              () ->
                  planner
                      .hudisClusteringIn(path)
                      .map("Hudi's clustering %s is pending there"::formatted))
          .or(
              () ->
                  Optional.of("this run has reached " + ExpirySettings.MAX_PARTITIONS.key())
                      .filter(
                          limit -> dropping.size() >= settings.get(ExpirySettings.MAX_PARTITIONS)))
          .ifPresentOrElse(reason -> postponed.put(path, reason), () -> dropping.add(path));
    }
    long total = Math.max(1, live.stream().mapToLong(planner::bytesOf).sum());
    long old = expired.stream().mapToLong(planner::bytesOf).sum();
    return new ExpiryPlan(
        cutoff.text(),
        dropping.isEmpty() ? ReplacePlan.NOTHING : planner.planDrop(dropping),
        postponed,
        (int) ((100 * old + total - 1) / total),
        settings.get(ExpirySettings.MAX_PERCENT));
  }

  /** Whether the run drops nothing unless it is forced. */
  public boolean needsForce() {
    return percent > maxPercent;
  }

  /** Throws if the run needs force. */
  public void requireWithinLimit(Table table) {
    if (needsForce()) {
      throw new RefusalException(
          "Nothing was dropped from %s: its expired partitions hold %d%% of its bytes, and %s allows %d%%. Check them with windrow expire --dry-run, then add --force."
              .formatted(table.location(), percent, ExpirySettings.MAX_PERCENT.key(), maxPercent));
    }
  }
}
