package dev.windrow.cli.inspect;

import dev.windrow.server.api.HealthJson.Finding;
import dev.windrow.server.api.HealthJson.Ingestion;
import dev.windrow.services.health.HealthFigures;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.Observation;
import dev.windrow.services.health.PlanGain;
import dev.windrow.services.health.TableHealth;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of {@code windrow status}. A figure that is unknown is null. */
record StatusReport(Map<String, Long> counts, List<Row> tables, List<Unsearched> unsearched) {
  record Unsearched(String location, String reason) {}

  record Figures(
      long files,
      long bytes,
      long smallFiles,
      long logFiles,
      long logBytes,
      @Nullable Double depth,
      int pendingPlans,
      int stuckPlans,
      @Nullable String lastServed,
      boolean paused,
      @Nullable Ingestion ingestion) {
    static Figures of(HealthFigures own) {
      return new Figures(
          own.files(),
          own.bytes(),
          own.smallFiles(),
          own.logFiles(),
          own.logBytes(),
          own.depth().stream().boxed().findFirst().orElse(null),
          own.pendingPlans().size(),
          own.stuckPlans(),
          own.lastServed().map(Instant::toString).orElse(null),
          own.isPaused(),
          own.ingestion().map(Ingestion::of).orElse(null));
    }
  }

  record Row(
      String location,
      String name,
      String health,
      double need,
      List<Finding> findings,
      @Nullable Figures figures,
      List<PlanGain> work,
      @Nullable Observation observed) {
    static Row of(TableHealth table) {
      return new Row(
          table.location(),
          table.name(),
          table.level().label(),
          table.need(),
          table.findings().stream().map(Finding::of).toList(),
          table.figures().map(Figures::of).orElse(null),
          table.work(),
          table.observation().orElse(null));
    }
  }

  static StatusReport of(List<TableHealth> tables, Map<String, String> unsearched) {
    return new StatusReport(
        countsOf(tables),
        tables.stream().map(Row::of).toList(),
        unsearched.entrySet().stream()
            .map(folder -> new Unsearched(folder.getKey(), folder.getValue()))
            .toList());
  }

  /** The number of tables at each level, the worst first. */
  static Map<String, Long> countsOf(List<TableHealth> tables) {
    Map<String, Long> counts = new LinkedHashMap<>();
    Stream.of(HealthLevel.values())
        .sorted(Comparator.reverseOrder())
        .forEach(
            level ->
                counts.put(
                    level.label(),
                    tables.stream().filter(table -> table.level() == level).count()));
    return counts;
  }
}
