package dev.windrow.services.compaction;

import dev.windrow.services.plan.PlanTrigger;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Applies Hudi's trigger strategy, and the limit on log bytes, to one table. Not thread-safe. */
final class CompactionThreshold implements PlanTrigger {
  /** Counting log bytes lists the table, so it is repeated only when this timeline changes. */
  private List<TimelineEntry> countedAt = List.of();

  private long logBytes;

  /** A count, and the limit at which it makes a compaction due. */
  record Measure(long value, long limit, String unit) {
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

  static TriggerDecision decide(
      CompactionTriggerSettings.Strategy strategy, Measure commits, Measure seconds) {
    String since =
        countsPending(strategy)
            ? " since the last compaction was planned"
            : " since the last compaction";
    String both = commits + " and " + seconds + since;
    return switch (strategy) {
      case NUM_COMMITS, NUM_COMMITS_AFTER_LAST_REQUEST ->
          new TriggerDecision(commits.isReached(), commits + since);
      case TIME_ELAPSED -> new TriggerDecision(seconds.isReached(), seconds + since);
      case NUM_AND_TIME -> new TriggerDecision(commits.isReached() && seconds.isReached(), both);
      case NUM_OR_TIME -> new TriggerDecision(commits.isReached() || seconds.isReached(), both);
    };
  }

  @Override
  public TriggerDecision evaluate(Table table, Timeline timeline) {
    Settings settings = table.settings();
    Measure seconds =
        new Measure(
            elapsed(table, timeline).toSeconds(),
            settings.get(CompactionTriggerSettings.MAX_TIME).toSeconds(),
            "second");
    TriggerDecision trigger =
        decide(
            settings.get(CompactionTriggerSettings.STRATEGY), commits(settings, timeline), seconds);
    Optional<Long> limit = settings.get(CompactionSettings.MAX_LOG_BYTES);
    if (trigger.isDue() || limit.isEmpty()) {
      return trigger;
    }
    if (!timeline.entries().equals(countedAt)) {
      logBytes =
          new FileSystemView(table, timeline)
              .latestSlices().stream().mapToLong(FileSlice::logBytes).sum();
      countedAt = timeline.entries();
    }
    Measure bytes = new Measure(logBytes, limit.get(), "byte");
    return new TriggerDecision(
        bytes.isReached(),
        (bytes.isReached() ? "" : trigger.reason() + ", and ") + bytes + " of logs");
  }

  @Override
  public Optional<Long> commitsLeft(Table table, Timeline timeline) {
    Measure commits = commits(table.settings(), timeline);
    return table.settings().get(CompactionTriggerSettings.STRATEGY).countsTime()
        ? Optional.empty()
        : Optional.of(Math.max(0, commits.limit() - commits.value()));
  }

  @Override
  public Optional<Duration> nextLook(Table table, Timeline timeline) {
    Duration left =
        table.settings().get(CompactionTriggerSettings.MAX_TIME).minus(elapsed(table, timeline));
    boolean countsTime = table.settings().get(CompactionTriggerSettings.STRATEGY).countsTime();
    return countsTime && left.compareTo(Duration.ZERO) > 0 ? Optional.of(left) : Optional.empty();
  }

  /** Counts by completion time, since a write that ended after a plan was not in that plan. */
  static long deltaCommitsSince(Timeline timeline, Action plans, boolean countsPending) {
    Optional<InstantTime> last = last(timeline, plans, countsPending).map(TimelineInstant::time);
    return timeline.with(Action.DELTA_COMMIT).stream()
        .filter(write -> write.isCompleted() && !Timeline.isCompaction(write))
        .filter(write -> last.isEmpty() || write.completionOrder().isAfter(last.get()))
        .count();
  }

  private static Measure commits(Settings settings, Timeline timeline) {
    return new Measure(
        deltaCommitsSince(
            timeline,
            Action.COMPACTION,
            countsPending(settings.get(CompactionTriggerSettings.STRATEGY))),
        settings.get(CompactionTriggerSettings.MAX_COMMITS),
        "deltacommit");
  }

  private static boolean countsPending(CompactionTriggerSettings.Strategy strategy) {
    return strategy == CompactionTriggerSettings.Strategy.NUM_COMMITS_AFTER_LAST_REQUEST;
  }

  /** The time since the last compaction's instant, or since the first write's if there is none. */
  private static Duration elapsed(Table table, Timeline timeline) {
    return last(timeline, Action.COMPACTION, /* countsPending= */ false)
        .or(() -> timeline.completedWrites().stream().findFirst())
        .map(instant -> table.momentOf(instant.time()).orElseGet(instant::startedAt))
        .map(start -> Duration.between(start, table.platform().now()))
        .filter(time -> !time.isNegative())
        .orElse(Duration.ZERO);
  }

  private static Optional<TimelineInstant> last(
      Timeline timeline, Action action, boolean countsPending) {
    return timeline.instants().stream()
        .filter(instant -> instant.entries().get(0).file().action() == action)
        .filter(instant -> countsPending || instant.isCompleted())
        .reduce((earlier, later) -> later);
  }
}
