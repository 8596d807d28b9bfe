package dev.windrow.planner;

import dev.windrow.table.CompactionCadence;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableService;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.staging.Controls;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWrites;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Whether one table is due for a compaction or a log compaction. Not thread-safe. */
public final class CompactionTrigger {
  /** The log bytes take a listing to count, which holds until the timeline changes. */
  private List<TimelineEntry> countedAt = List.of();

  private long logBytes;

  /** As the services decide. */
  public Trigger of(Table table, Timeline timeline, Plan.Kind kind) {
    boolean isMajor = kind == Plan.Kind.COMPACTION;
    if (!(isMajor ? TableService.COMPACT : TableService.LOG_COMPACT).isOn(table.settings())) {
      return new Trigger(
          false,
          "%s does not name %s"
              .formatted(TableService.SETTING.key(), isMajor ? "compact" : "log-compact"));
    }
    if (new Controls(table.storage()).isPaused()) {
      return new Trigger(false, "the table is paused");
    }
    return afterWrite(table, timeline, kind);
  }

  /** As a writer that compacts inline decides. */
  public Trigger afterWrite(Table table, Timeline timeline, Plan.Kind kind) {
    if (!table.properties().isMergeOnRead()) {
      return new Trigger(false, "a copy-on-write table has no logs");
    }
    List<TimelineInstant> ahead = PlanQueue.ahead(kind, table, timeline);
    if (!ahead.isEmpty()) {
      return Trigger.behind(ahead.get(0));
    }
    Optional<TimelineInstant> scheduled = new HudiPlans(table, kind).next(timeline);
    if (scheduled.isPresent()) {
      return Trigger.byHudi(scheduled.get());
    }
    Trigger trigger =
        kind == Plan.Kind.COMPACTION ? byStrategyOrBytes(table, timeline) : afterAnyWrite(timeline);
    return CompactionPlanner.writeInTheWay(table, timeline)
        .filter(write -> trigger.isDue() && StalledWrites.describe(table, write).isEmpty())
        .map(
            write ->
                new Trigger(
                    false,
                    "%s, but the %s %s has to end first"
                        .formatted(trigger.reason(), write.action().word(), write.time())))
        .orElse(trigger);
  }

  /** How many more deltacommits make a compaction due, if nothing but their count decides. */
  public static Optional<Long> commitsLeft(Table table, Timeline timeline) {
    CompactionCadence.Strategy strategy = table.settings().get(CompactionCadence.STRATEGY);
    boolean countsPending = strategy == CompactionCadence.Strategy.NUM_COMMITS_AFTER_LAST_REQUEST;
    long done = deltaCommitsSince(timeline, last(timeline, Action.COMPACTION, countsPending));
    return !strategy.countsTime()
        ? Optional.of(Math.max(0, table.settings().get(CompactionCadence.MAX_COMMITS) - done))
        : Optional.empty();
  }

  /** How long until time alone can make a compaction due. */
  static Optional<Duration> timeLeft(Table table, Timeline timeline) {
    boolean goesByTime = table.settings().get(CompactionCadence.STRATEGY).countsTime();
    return goesByTime && table.properties().isMergeOnRead()
        ? Optional.of(
                table.settings().get(CompactionCadence.MAX_TIME).minus(elapsed(table, timeline)))
            .filter(left -> left.compareTo(Duration.ZERO) > 0)
        : Optional.empty();
  }

  private Trigger byStrategyOrBytes(Table table, Timeline timeline) {
    Trigger trigger = byStrategy(table, timeline);
    Optional<Long> limit = table.settings().get(CompactionSettings.MAX_LOG_BYTES);
    if (trigger.isDue() || limit.isEmpty()) {
      return trigger;
    }
    if (!timeline.entries().equals(countedAt)) {
      logBytes =
          new FileSystemView(table, timeline)
              .latestSlices().stream().mapToLong(FileSlice::logBytes).sum();
      countedAt = timeline.entries();
    }
    return logBytes >= limit.get()
        ? new Trigger(true, Numbers.count(logBytes, "byte") + " of logs")
        : new Trigger(
            false,
            "%s, and %s of %s of logs"
                .formatted(
                    trigger.reason(),
                    Numbers.grouped(logBytes),
                    Numbers.count(limit.get(), "byte")));
  }

  private static Trigger byStrategy(Table table, Timeline timeline) {
    Settings settings = table.settings();
    CompactionCadence.Strategy strategy = settings.get(CompactionCadence.STRATEGY);
    boolean countsPending = strategy == CompactionCadence.Strategy.NUM_COMMITS_AFTER_LAST_REQUEST;
    Optional<TimelineInstant> last = last(timeline, Action.COMPACTION, countsPending);
    Measure commits =
        new Measure(
            deltaCommitsSince(timeline, last),
            settings.get(CompactionCadence.MAX_COMMITS),
            "deltacommit");
    Measure seconds =
        new Measure(
            elapsed(table, timeline).toSeconds(),
            settings.get(CompactionCadence.MAX_TIME).toSeconds(),
            "second");
    String since =
        countsPending ? " since the last compaction was planned" : " since the last compaction";
    String both = commits + " and " + seconds + since;
    return switch (strategy) {
      case NUM_COMMITS, NUM_COMMITS_AFTER_LAST_REQUEST ->
          new Trigger(commits.isReached(), commits + since);
      case TIME_ELAPSED -> new Trigger(seconds.isReached(), seconds + since);
      case NUM_AND_TIME -> new Trigger(commits.isReached() && seconds.isReached(), both);
      case NUM_OR_TIME -> new Trigger(commits.isReached() || seconds.isReached(), both);
    };
  }

  private record Measure(long value, long limit, String unit) {
    boolean isReached() {
      return value >= limit;
    }

    @Override
    public String toString() {
      return isReached()
          ? Numbers.count(value, unit)
          : Numbers.grouped(value) + " of " + Numbers.count(limit, unit);
    }
  }

  private static Trigger afterAnyWrite(Timeline timeline) {
    long commits = deltaCommitsSince(timeline, last(timeline, Action.LOG_COMPACTION, false));
    return new Trigger(
        commits > 0, Numbers.count(commits, "deltacommit") + " since the last log compaction");
  }

  /** From the last compaction's instant, or without one from the first write's. */
  private static Duration elapsed(Table table, Timeline timeline) {
    return last(timeline, Action.COMPACTION, false)
        .or(() -> timeline.completedWrites().stream().findFirst())
        .map(
            instant ->
                instant
                    .time()
                    .toDateTime()
                    .map(time -> time.atZone(table.timelineZone()).toInstant())
                    .orElseGet(instant::startedAt))
        .map(start -> Duration.between(start, table.platform().now()))
        .filter(time -> !time.isNegative())
        .orElse(Duration.ZERO);
  }

  /** A write that began before a compaction and ended after it was not in that plan. */
  private static long deltaCommitsSince(Timeline timeline, Optional<TimelineInstant> last) {
    return timeline.with(Action.DELTA_COMMIT).stream()
        .filter(write -> write.isCompleted() && !Timeline.isCompaction(write))
        .filter(write -> last.isEmpty() || write.completionOrder().isAfter(last.get().time()))
        .count();
  }

  private static Optional<TimelineInstant> last(
      Timeline timeline, Action action, boolean countsPending) {
    return timeline.instants().stream()
        .filter(instant -> instant.entries().get(0).file().action() == action)
        .filter(instant -> countsPending || instant.isCompleted())
        .reduce((earlier, later) -> later);
  }
}
