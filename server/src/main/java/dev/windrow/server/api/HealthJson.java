package dev.windrow.server.api;

import dev.windrow.server.health.SmallFileTrend;
import dev.windrow.services.health.HealthFigures;
import dev.windrow.services.health.HealthFinding;
import dev.windrow.services.health.IngestFigures;
import dev.windrow.services.health.TableHealth;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a {@link TableHealth} as the API spells them. {@code status --json} uses the public
 * ones too.
 */
public final class HealthJson {
  public record Finding(String level, String kind, String text, String remedy) {
    public static Finding of(HealthFinding finding) {
      return new Finding(
          finding.level().label(), finding.kind().label(), finding.text(), finding.remedy());
    }
  }

  /** The live base files and logs of one table, or of many. */
  record FileCounts(long live, long small, long logs, long bytes) {
    static final FileCounts NONE = new FileCounts(0, 0, 0, 0);

    static FileCounts of(HealthFigures figures) {
      return new FileCounts(
          figures.files(), figures.smallFiles(), figures.logFiles(), figures.bytes());
    }

    FileCounts plus(FileCounts other) {
      return new FileCounts(
          live + other.live, small + other.small, logs + other.logs, bytes + other.bytes);
    }
  }

  public record Ingestion(
      String topic,
      long lag,
      double recordsPerSecond,
      long records,
      long deadLetters,
      String committedAt) {
    public static Ingestion of(IngestFigures last) {
      return new Ingestion(
          last.topic(),
          last.lag(),
          last.recordsPerSecond(),
          last.records(),
          last.deadLetters(),
          last.committedAt().toString());
    }
  }

  record TrendPoint(String at, long smallFiles) {}

  private HealthJson() {}

  static List<Finding> findings(Optional<TableHealth> report) {
    return report.stream().flatMap(health -> health.findings().stream()).map(Finding::of).toList();
  }

  static @Nullable FileCounts files(Optional<TableHealth> report) {
    return report.flatMap(TableHealth::figures).map(FileCounts::of).orElse(null);
  }

  static List<TrendPoint> trend(List<SmallFileTrend.Point> points) {
    return points.stream()
        .map(point -> new TrendPoint(point.at().toString(), point.smallFiles()))
        .toList();
  }

  static @Nullable Ingestion ingestion(Optional<TableHealth> report) {
    return report
        .flatMap(TableHealth::figures)
        .flatMap(HealthFigures::ingestion)
        .map(Ingestion::of)
        .orElse(null);
  }
}
