package dev.windrow.services.health;

import dev.windrow.table.storage.RelativePaths;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table's health at one moment, as {@link HealthCheck} finds it.
 *
 * @param findings the worst first
 * @param figures empty if the table could not be read
 * @param work what the enabled services would plan now, whether or not it is due
 * @param need the files that this work removes for each GiB rewritten, times the table's priority
 * @param observation present if Windrow only observes the table
 */
public record TableHealth(
    String location,
    String name,
    Instant checkedAt,
    List<HealthFinding> findings,
    Optional<HealthFigures> figures,
    List<PlanGain> work,
    double need,
    Optional<Observation> observation) {
  /** Problems first, then warnings, and within each by need. */
  public static final Comparator<TableHealth> WORST_FIRST =
      Comparator.comparing(TableHealth::level)
          .thenComparingDouble(TableHealth::need)
          .reversed()
          .thenComparing(TableHealth::location);

  public TableHealth {
    findings = findings.stream().distinct().sorted(HealthFinding.WORST_FIRST).toList();
    work = List.copyOf(work);
  }

  /** The report on a table that could not be read. */
  public static TableHealth unread(String location, Instant now, HealthFinding why) {
    return new TableHealth(
        location,
        RelativePaths.name(location),
        now,
        List.of(why),
        Optional.empty(),
        List.of(),
        0,
        Optional.empty());
  }

  /** The level of the worst finding. */
  public HealthLevel level() {
    return findings.isEmpty() ? HealthLevel.OK : findings.get(0).level();
  }

  public long smallFiles() {
    return figures.map(HealthFigures::smallFiles).orElse(0L);
  }

  /**
   * Adds what only a running service knows, in place of any findings of the same kinds. A table
   * that could not be read keeps its one finding, since the others follow from it.
   */
  public TableHealth with(List<HealthFinding> more) {
    if (more.isEmpty() || figures.isEmpty()) {
      return this;
    }
    List<FindingKind> kinds = more.stream().map(HealthFinding::kind).toList();
    List<HealthFinding> all =
        Stream.concat(findings.stream().filter(own -> !kinds.contains(own.kind())), more.stream())
            .toList();
    return new TableHealth(location, name, checkedAt, all, figures, work, need, observation);
  }
}
