package dev.windrow.timeline;

import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides how often one table is looked at, and how often the planner and the committer are
 * reminded of it. They keep no list of tables, and each reminder costs them some dozens of
 * requests. Where the idle interval allows, both slow down once the timeline has stopped changing.
 */
final class PollPace {
  /** Only changed settings, or another table at its place, can end the observing of a table. */
  static final Duration WHILE_OBSERVED = Duration.ofMinutes(15);

  private static final Duration BUSY_REMINDERS = Duration.ofSeconds(15);

  /** A writer that has died is noticed only at a reminder. */
  private static final Duration PENDING_REMINDERS = Duration.ofMinutes(15);

  /** One falls into each hour, for the rules that go by the hour. */
  private static final Duration IDLE_REMINDERS = Duration.ofMinutes(55);

  /** For this long after a change, the table counts as busy. */
  private static final Duration AFTERMATH = Duration.ofSeconds(35);

  /** For this long after a change or a prompt, the looks do not slow down. */
  private static final Duration ALERTNESS = Duration.ofSeconds(10);

  private final Platform platform;
  private final Supplier<Optional<Duration>> idleInLake;
  private List<TimelineEntry> lastEntries = List.of();
  private Instant lastChange;
  private volatile Instant lastPrompt;
  private @Nullable Instant lastReminder;
  private boolean hasPendingInstants;
  private boolean slowsDown;
  private boolean isReminderAskedFor;

  PollPace(Platform platform, Supplier<Optional<Duration>> idleInLake) {
    this.idleInLake = idleInLake;
    this.platform = platform;
    this.lastChange = platform.now();
    this.lastPrompt = lastChange;
  }

  /** A writer has announced a commit, which may take a moment to show. Thread-safe. */
  void notePrompt() {
    lastPrompt = platform.now();
  }

  boolean isUnchanged(Timeline timeline) {
    return timeline.entries().equals(lastEntries);
  }

  /** Whether looks at this table are rare enough to be worth saving on. */
  boolean slowsDown() {
    return slowsDown;
  }

  boolean isReminderDue() {
    Duration interval =
        !slowsDown || !platform.isStale(lastChange, AFTERMATH)
            ? BUSY_REMINDERS
            : hasPendingInstants ? PENDING_REMINDERS : IDLE_REMINDERS;
    return isReminderAskedFor || lastReminder == null || platform.isStale(lastReminder, interval);
  }

  void askForReminder() {
    isReminderAskedFor = true;
  }

  boolean hasReminded() {
    return lastReminder != null;
  }

  void noteReminder() {
    isReminderAskedFor = false;
    lastReminder = platform.now();
  }

  /**
   * Returns the time until the next look, which doubles while nothing happens.
   *
   * @param isPublished whether the event log has all of this timeline
   */
  Duration afterLook(Table table, Timeline timeline, boolean isPublished) {
    Duration shortest = table.settings().get(TimelineSettings.POLL_INTERVAL);
    Optional<Duration> inLake = idleInLake.get();
    Duration longest =
        TimelineSettings.idleInterval(
            table.settings(), table.storage(), inLake.orElse(Duration.ZERO));
    boolean isFirstInLake = inLake.isPresent() && !slowsDown;
    slowsDown = inLake.isPresent() || longest.compareTo(shortest) > 0;
    if (!slowsDown) {
      return shortest;
    }
    // A committer that has restarted learns of a pending plan only from a reminder.
    boolean isSettled = isPublished && timeline.pendingOwnPlans().isEmpty();
    if (isSettled && isFirstInLake) {
      // Finding a table is no change to it, or else a start would make the whole lake busy.
      lastChange =
          timeline.entries().stream()
              .map(TimelineEntry::modified)
              .max(Comparator.naturalOrder())
              .orElse(lastChange);
      lastPrompt = lastChange;
    } else if (!isSettled || !isUnchanged(timeline)) {
      lastChange = platform.now();
    }
    lastEntries = timeline.entries();
    hasPendingInstants = !timeline.instants().stream().allMatch(TimelineInstant::isCompleted);
    Duration quiet =
        Duration.between(Collections.max(List.of(lastChange, lastPrompt)), platform.now()).abs();
    return quiet.compareTo(ALERTNESS) < 0
        ? shortest
        : Collections.min(List.of(longest, Collections.max(List.of(shortest, quiet))));
  }
}
