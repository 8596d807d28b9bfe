package dev.windrow.server.health;

import static java.util.stream.Collectors.toMap;

import dev.windrow.services.health.FindingKind;
import dev.windrow.services.health.HealthFigures;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.Platform;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The totals of the lake, and gauges of their own for the worst tables. One thread updates it. */
final class HealthMeters {
  private static final Map<String, ToDoubleFunction<HealthFigures>> SUMMED =
      Map.of(
          "files", HealthFigures::files,
          "bytes", HealthFigures::bytes,
          "small.files", HealthFigures::smallFiles,
          "log.files", HealthFigures::logFiles,
          "log.bytes", HealthFigures::logBytes,
          "pending.plans", figures -> figures.pendingPlans().size(),
          "stuck.plans", HealthFigures::stuckPlans);

  private final MeterRegistry registry;
  private final int mostTables;
  private final Platform platform;
  private final Map<String, List<Meter>> gauges = new HashMap<>();
  private volatile List<TableHealth> reports = List.of();
  private volatile Map<String, TableHealth> metered = Map.of();
  private volatile int unchecked;

  HealthMeters(MeterRegistry registry, int mostTables, Platform platform) {
    this.registry = registry;
    this.mostTables = mostTables;
    this.platform = platform;
    for (HealthLevel level : HealthLevel.values()) {
      total("tables", Tags.of("health", level.label()), table -> table.level() == level ? 1 : 0);
    }
    for (FindingKind kind : FindingKind.values()) {
      total(
          "findings",
          Tags.of("kind", kind.label()),
          table -> table.findings().stream().anyMatch(finding -> finding.kind() == kind) ? 1 : 0);
    }
    SUMMED.forEach(
        (name, figure) ->
            total(
                name,
                Tags.empty(),
                table -> table.figures().map(figure::applyAsDouble).orElse(0.0)));
    total("observed.tables", Tags.empty(), table -> table.observation().isPresent() ? 1 : 0);
    Gauge.builder("windrow.lake.unchecked.tables", () -> unchecked).register(registry);
  }

  /** Takes the reports, the worst first, and the number of tables that have none yet. */
  void update(List<TableHealth> worstFirst, int unchecked) {
    this.reports = worstFirst;
    this.unchecked = unchecked;
    Map<String, TableHealth> worst =
        worstFirst.stream().limit(mostTables).collect(toMap(TableHealth::location, table -> table));
    gauges.entrySet().stream()
        .filter(table -> !worst.containsKey(table.getKey()))
        .forEach(table -> table.getValue().forEach(registry::remove));
    gauges.keySet().retainAll(worst.keySet());
    metered = worst;
    worst.keySet().forEach(location -> gauges.computeIfAbsent(location, this::register));
  }

  private void total(String name, Tags tags, ToDoubleFunction<TableHealth> share) {
    Gauge.builder("windrow.lake." + name, () -> reports.stream().mapToDouble(share).sum())
        .tags(tags)
        .register(registry);
  }

  private List<Meter> register(String location) {
    List<Meter> own = new ArrayList<>();
    own.add(
        gauge(
            "health",
            location,
            table ->
                Optional.of(
                    switch (table.level()) {
                      case OK -> 0.0;
                      case WARNING -> 1.0;
                      case PROBLEM -> 2.0;
                    })));
    SUMMED.forEach(
        (name, figure) ->
            own.add(gauge(name, location, table -> table.figures().map(figure::applyAsDouble))));
    own.add(
        gauge(
            "depth",
            location,
            table -> table.figures().map(figures -> figures.depth().orElse(Double.NaN))));
    own.add(
        gauge(
            "since.served.seconds",
            location,
            table ->
                table
                    .figures()
                    .flatMap(HealthFigures::lastServed)
                    .map(
                        last ->
                            (double)
                                Math.max(0, Duration.between(last, platform.now()).toSeconds()))));
    return own;
  }

  /** A figure that is unknown is NaN, which no rule takes for a small or a large number. */
  private Meter gauge(
      String name, String location, Function<TableHealth, Optional<Double>> figure) {
    return Gauge.builder(
            "windrow.table." + name,
            () -> Optional.ofNullable(metered.get(location)).flatMap(figure).orElse(Double.NaN))
        .tag("table", location)
        .register(registry);
  }
}
