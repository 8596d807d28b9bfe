package dev.windrow.server.health;

import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.TableFailure;
import dev.windrow.services.health.FindingKind;
import dev.windrow.services.health.HealthFinding;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.Platform;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/** One watched table's latest report, and when its next check is due. Thread-safe. */
final class WatchedHealth {
  private static final int TREND_POINTS = 48;

  /**
   * A table waits this many times as long as its last check took, so a huge one cannot take a core.
   */
  private static final int REST_AFTER_CHANGE = 10;

  private static final int REST_WHILE_IDLE = 100;
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(20);
  private static final Duration INTERVAL_PER_TABLE = Duration.ofMillis(100);

  /**
   * Of 5,000 tables, one that keeps changing is checked every 100 s. Its first change is at once.
   */
  private static final Duration REST_PER_TABLE = Duration.ofMillis(20);

  private static final Duration BILLED_INTERVAL = Duration.ofHours(1);
  private static final Duration BILLED_REST = Duration.ofMinutes(5);

  private final Platform platform;
  private final SmallFileTrend trend = new SmallFileTrend(TREND_POINTS);
  private Optional<TableHealth> report = Optional.empty();
  private Optional<PlanEnded> lastEnded = Optional.empty();
  private Instant finishedAt = Instant.EPOCH;
  private Duration took = Duration.ZERO;
  private boolean isBilled;
  private boolean hasChanged;
  private boolean isChecking;

  WatchedHealth(Platform platform) {
    this.platform = platform;
  }

  synchronized void noteChange() {
    hasChanged = true;
  }

  synchronized void noteEnded(PlanEnded ended) {
    if (lastEnded.filter(last -> last.plan().isAfter(ended.plan())).isEmpty()) {
      lastEnded = Optional.of(ended);
    }
    hasChanged = true;
  }

  /** Whether a check is due. If so, no other is until {@link #endCheck}. */
  synchronized boolean beginCheck(Optional<Duration> interval, int tables) {
    if (isChecking
        || (report.isPresent() && !platform.isStale(finishedAt, pause(interval, tables)))) {
      return false;
    }
    hasChanged = false;
    isChecking = true;
    return true;
  }

  synchronized void endCheck() {
    isChecking = false;
  }

  private Duration pause(Optional<Duration> interval, int tables) {
    Duration idle = interval.orElseGet(() -> isBilled ? BILLED_INTERVAL : idleInterval(tables));
    if (hasChanged) {
      Duration rest =
          longer(
              took.multipliedBy(REST_AFTER_CHANGE),
              isBilled ? BILLED_REST : REST_PER_TABLE.multipliedBy(tables));
      return shorter(idle, rest);
    }
    return report.filter(WatchedHealth::mayChangeByItself).isPresent()
        ? shorter(idle, BILLED_REST)
        : idle;
  }

  private Duration idleInterval(int tables) {
    return longer(
        longer(SHORTEST_INTERVAL, INTERVAL_PER_TABLE.multipliedBy(tables)),
        shorter(BILLED_INTERVAL, took.multipliedBy(REST_WHILE_IDLE)));
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  private static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }

  /** Storage may answer again, and a pending plan may become stuck, with no event to tell of it. */
  private static boolean mayChangeByItself(TableHealth health) {
    return health
        .figures()
        .map(figures -> figures.pendingPlans().size() > figures.stuckPlans())
        .orElse(health.level() == HealthLevel.WARNING);
  }

  /** Keeps a report, unless a check that began later has already given one. */
  synchronized void keep(TableHealth health, boolean isBilled) {
    Instant now = platform.now();
    if (report
        .filter(
            kept ->
                kept.figures().isPresent()
                    && kept.checkedAt().isAfter(health.checkedAt())
                    && !kept.checkedAt().isAfter(now))
        .isEmpty()) {
      this.isBilled = isBilled;
      report = Optional.of(health);
      finishedAt = now;
      took = Duration.between(health.checkedAt(), now).abs();
      health.figures().ifPresent(figures -> trend.add(now, figures.smallFiles()));
    }
  }

  /** The report, with what the service knows of the table's events and of its last plan. */
  synchronized Optional<TableHealth> report(Optional<TableFailure> publishing) {
    return report.map(
        health ->
            health.with(
                Stream.concat(unpublished(publishing).stream(), failedPlan(health).stream())
                    .toList()));
  }

  private static Optional<HealthFinding> unpublished(Optional<TableFailure> publishing) {
    return publishing
        .filter(TableFailure::isLogged)
        .map(
            failure ->
                HealthFinding.warning(
                    FindingKind.UNPUBLISHED,
                    "Its events have not been published since %s."
                        .formatted(failure.since().truncatedTo(ChronoUnit.SECONDS)),
                    "The service's log says why."));
  }

  /**
   * A plan that stays pending has its own finding, and a later plan that completed mends a failure.
   */
  private Optional<HealthFinding> failedPlan(TableHealth health) {
    return lastEnded
        .filter(PlanEnded::hasFailure)
        .filter(
            last ->
                health
                    .figures()
                    .filter(
                        figures ->
                            figures.pendingPlans().contains(last.plan())
                                || figures
                                    .lastServed()
                                    .filter(Instant.ofEpochMilli(last.at())::isBefore)
                                    .isPresent())
                    .isEmpty())
        .map(
            last ->
                HealthFinding.failedPlan(
                    last.plan(), last.groups().committed() > 0, last.reason()));
  }

  SmallFileTrend trend() {
    return trend;
  }
}
