package dev.windrow.services.health;

import dev.windrow.table.timeline.InstantTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What was measured of a table.
 *
 * @param files live base files
 * @param bytes of the live base files and logs
 * @param smallFiles live base files below clustering's small-file limit
 * @param depth the average depth, if sort columns are set
 * @param pendingPlans clusterings and compactions, whoever scheduled them
 * @param lastServed when the last clustering or compaction on the active timeline completed
 */
public record HealthFigures(
    long files,
    long bytes,
    long smallFiles,
    long logFiles,
    long logBytes,
    OptionalDouble depth,
    List<InstantTime> pendingPlans,
    int stuckPlans,
    Optional<Instant> lastServed,
    boolean isPaused,
    Optional<IngestFigures> ingestion) {
  public HealthFigures {
    pendingPlans = List.copyOf(pendingPlans);
  }
}
