package dev.windrow.committer.archive;

import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Keeps what a compaction trigger, Hudi's or Windrow's, looks at. It would never fire otherwise.
 */
final class CompactionWindow {
  // The planner declares these. They are read here as it reads them.
  private static final Setting<String> STRATEGY =
      Setting.text("hoodie.compact.inline.trigger.strategy", "NUM_COMMITS", "");
  private static final Setting<Integer> COMMITS =
      Setting.integer("hoodie.compact.inline.max.delta.commits", "5", "");
  private static final Setting<Integer> SECONDS =
      Setting.integer("hoodie.compact.inline.max.delta.seconds", "3600", "");

  private CompactionWindow() {}

  static Optional<Hold> hold(Table table, Timeline timeline) {
    if (!table.properties().isMergeOnRead()) {
      return Optional.empty();
    }
    List<TimelineInstant> counted = new ArrayList<>();
    for (TimelineInstant write : timeline.completedWrites()) {
      if (write.action() == Action.COMMIT) {
        counted.clear();
      }
      if (write.action() != Action.REPLACE_COMMIT
          && !(write.action() == Action.DELTA_COMMIT && Timeline.isCompaction(write))) {
        counted.add(write);
      }
    }
    String strategy = table.settings().get(STRATEGY).toUpperCase(Locale.ROOT);
    int first =
        strategy.contains("NUM") ? counted.size() - table.settings().get(COMMITS) : counted.size();
    if (strategy.contains("TIME")) {
      InstantTime longAgo =
          InstantTime.of(
              LocalDateTime.ofInstant(
                  table.platform().now().minusSeconds(table.settings().get(SECONDS)),
                  table.timelineZone()));
      first =
          Math.min(
              first,
              (int) counted.stream().filter(write -> write.time().isBefore(longAgo)).count() - 1);
    }
    return counted.stream()
        .skip(Math.max(0, first))
        .findFirst()
        .map(
            write ->
                new Hold(
                    Hold.Kind.COMPACTION_TRIGGER,
                    write.time(),
                    "the compaction trigger counts from the " + Hold.name(write)));
  }
}
