package dev.windrow.ingest;

import dev.windrow.table.position.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A partition that does not go on where the table stands.
 *
 * @param stored the table's next offset
 * @param available where the partition can go on: later if records were deleted, and earlier if its
 *     log was truncated
 */
record OffsetLoss(String topic, int partition, long stored, long available) {
  private static final Pattern NAME = Pattern.compile("(\\d{1,9}):(\\d{1,18})-(\\d{1,18})");

  /**
   * The losses of all partitions. One that the position does not name is new, and begins at 0.
   *
   * @param divergences where the broker says that a log was truncated, whatever it holds now
   */
  static List<OffsetLoss> between(
      Position position, TopicState topic, Map<Integer, Long> divergences) {
    List<OffsetLoss> losses = new ArrayList<>();
    topic
        .partitions()
        .forEach(
            (partition, bounds) -> {
              long stored = position.offset(partition).orElse(0);
              long intact = Math.min(divergences.getOrDefault(partition, stored), bounds.end());
              long available = Math.max(bounds.earliest(), intact);
              if (available != stored) {
                losses.add(new OffsetLoss(topic.name(), partition, stored, available));
              }
            });
    return losses;
  }

  boolean isTruncation() {
    return available < stored;
  }

  /** What a user gives to accept this loss. It matches nothing once the table has moved on. */
  String name() {
    return "%d:%d-%d".formatted(partition, stored, available);
  }

  /**
   * The loss as the user has accepted it, if one of the names is its own. The topic moves on while
   * the user reads the message: retention deletes more, and a truncated log grows again.
   */
  Optional<OffsetLoss> acceptedBy(List<String> names) {
    return names.stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(
            name ->
                new OffsetLoss(
                    topic,
                    Integer.parseInt(name.group(1)),
                    Long.parseLong(name.group(2)),
                    Long.parseLong(name.group(3))))
        .filter(
            named ->
                named.partition == partition
                    && named.stored == stored
                    && named.isTruncation() == isTruncation())
        .map(named -> isTruncation() && named.available < available ? named : this)
        .findFirst();
  }

  long offsets() {
    return Math.abs(available - stored);
  }

  String describe() {
    return isTruncation()
        ? "%s-%d was truncated, and no longer has the offsets %d to %d that the table was given"
            .formatted(topic, partition, available, stored - 1)
        : "the offsets %d to %d of %s-%d were deleted before the table got them"
            .formatted(stored, available - 1, topic, partition);
  }
}
