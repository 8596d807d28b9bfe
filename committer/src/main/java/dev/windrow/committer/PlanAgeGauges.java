package dev.windrow.committer;

import dev.windrow.table.Platform;
import dev.windrow.table.timeline.TimelineInstant;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reports the age of each table's oldest pending plan, even while the committer hangs. */
final class PlanAgeGauges {
  private static final String NAME = "windrow.committer.plan.age";

  /** Beyond this many tables, one has a gauge only while a plan is pending. */
  private static final int MAX_IDLE_GAUGES = 100;

  private final MeterRegistry meters;
  private final Platform platform;
  private final Map<String, Instant> oldest = new ConcurrentHashMap<>();
  private final Map<String, Gauge> gauges = new HashMap<>();

  PlanAgeGauges(MeterRegistry meters, Platform platform) {
    this.meters = meters;
    this.platform = platform;
  }

  void note(String table, List<TimelineInstant> pending) {
    pending.stream()
        .map(TimelineInstant::startedAt)
        .min(Comparator.naturalOrder())
        .ifPresentOrElse(since -> oldest.put(table, since), () -> oldest.remove(table));
    int others = meters.find(NAME).gauges().size() - (gauges.containsKey(table) ? 1 : 0);
    if (!pending.isEmpty() || others < MAX_IDLE_GAUGES) {
      gauges.computeIfAbsent(table, this::register);
    } else {
      Optional.ofNullable(gauges.remove(table)).ifPresent(meters::remove);
    }
  }

  /** Replaces any gauge that an earlier committer in this process has left for the table. */
  private Gauge register(String table) {
    meters.find(NAME).tag("table", table).gauges().forEach(meters::remove);
    return Gauge.builder(NAME, () -> secondsPending(table))
        .baseUnit("seconds")
        .tag("table", table)
        .register(meters);
  }

  private long secondsPending(String table) {
    Instant now = platform.now();
    return Math.max(0, Duration.between(oldest.getOrDefault(table, now), now).toSeconds());
  }
}
