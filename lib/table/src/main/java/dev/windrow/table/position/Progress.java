package dev.windrow.table.position;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What one commit has read from a topic.
 *
 * @param records how many records it read, dead letters included
 * @param elapsed how long ago the reading of these records began
 * @param newestRecord the greatest timestamp among them
 * @param skips each jump that the operator allowed, as a phrase with its offsets and its cause
 */
public record Progress(
    String topicId,
    List<OffsetRange> ranges,
    long records,
    long deadLetters,
    Duration elapsed,
    Optional<Instant> newestRecord,
    List<String> skips) {
  public Progress {
    ranges = List.copyOf(ranges);
    skips = List.copyOf(skips);
    if (ranges.isEmpty()
        || ranges.stream().map(OffsetRange::partition).distinct().count() < ranges.size()) {
      throw new IllegalArgumentException("A commit needs one range for each of its partitions.");
    }
    if (skips.isEmpty()
        && ranges.stream().anyMatch(range -> range.until() < range.from().orElse(0))) {
      throw new IllegalArgumentException("An offset can go back only with a recorded skip.");
    }
  }

  /** Progress that has nothing to report but its ranges. */
  public static Progress of(String topicId, List<OffsetRange> ranges) {
    return new Progress(topicId, ranges, 0, 0, Duration.ZERO, Optional.empty(), List.of());
  }
}
