package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a write that is taking its time from one whose writer has died. */
public final class StalledWrites {
  private StalledWrites() {}

  /**
   * Says what is wrong with a pending write that has long shown no sign of life. A single Hudi
   * writer keeps no heartbeat, so its timeline files count as signs too.
   */
  public static Optional<String> describe(Table table, TimelineInstant write) {
    Duration limit = table.settings().get(TableSettings.STALLED_AFTER);
    boolean isStalled =
        Stream.concat(
                write.entries().stream().map(TimelineEntry::modified),
                new Heartbeat(table.storage(), write.time()).lastBeat().stream())
            .allMatch(sign -> table.platform().isStale(sign, limit));
    return isStalled
        ? Optional.of(
            "the %s %s has been pending with no sign of life for longer than %s"
                .formatted(write.action().word(), write.time(), TableSettings.STALLED_AFTER.key()))
        : Optional.empty();
  }
}
