package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A writer of Hudi 0.15 or 1.0 takes its instant time, and only a while later writes the requested
 * file by which others see it. It fails if an instant that touches its files is dated after that
 * time. So the services date their instants before the time of any write that may still be unseen.
 *
 * @param longest how long a write may stay unseen
 */
record RequestLag(Table table, Timeline timeline, Duration longest) {
  private static final int RECENT_WRITES = 10;
  private static final Duration LIMIT = Duration.ofSeconds(10);

  /** A file that is this much younger than its instant time was copied, or has another zone. */
  private static final Duration IMPLAUSIBLE = Duration.ofMinutes(1);

  static RequestLag of(Table table, Timeline timeline) {
    return new RequestLag(
        table,
        timeline,
        table.settings().get(TableSettings.REQUEST_LAG).orElseGet(() -> measure(table, timeline)));
  }

  /** The earliest instant time that an unseen write may have, but above all on the timeline. */
  InstantTime instantTime() {
    return timeline.firstTimeFrom(
        LocalDateTime.ofInstant(table.platform().now().minus(longest), table.timelineZone()));
  }

  /** The same as a modification time, by which Hudi 0.15 tells when an instant completed. */
  Instant modificationTime() {
    return Stream.concat(
            Stream.of(table.platform().now().minus(longest)),
            timeline.entries().stream()
                .filter(entry -> entry.file().state() == State.COMPLETED)
                .map(entry -> entry.modified().plusMillis(1))
                .filter(table.platform().now()::isAfter))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** Waits until every write that took its time before this moment has its requested file. */
  void awaitWritesBefore(Instant moment) {
    Duration left = Duration.between(table.platform().now(), moment.plus(longest));
    if (left.compareTo(Duration.ZERO) > 0) {
      table.platform().sleep(Collections.min(List.of(left, longest)));
    }
  }

  private static Duration measure(Table table, Timeline timeline) {
    List<TimelineInstant> writes =
        timeline.instants().stream()
            .filter(
                write -> write.action() == Action.COMMIT || write.action() == Action.DELTA_COMMIT)
            .filter(write -> !Timeline.isCompaction(write))
            .toList();
    Duration longest =
        writes.stream()
            .skip(Math.max(0, writes.size() - RECENT_WRITES))
            .flatMap(write -> lagOf(table, write).stream())
            .filter(lag -> !lag.isNegative() && lag.compareTo(IMPLAUSIBLE) < 0)
            .max(Comparator.naturalOrder())
            .orElse(Duration.ZERO);
    return Collections.min(List.of(longest.multipliedBy(2), LIMIT));
  }

  private static Optional<Duration> lagOf(Table table, TimelineInstant write) {
    return table.momentOf(write.time()).map(taken -> Duration.between(taken, write.startedAt()));
  }
}
