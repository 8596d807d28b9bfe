package dev.windrow.server.api;

import dev.windrow.server.api.HealthJson.FileCounts;
import dev.windrow.server.health.HealthMonitor;
import dev.windrow.services.health.HealthFigures;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.storage.RelativePaths;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Counts, filters and pages the watched tables, from the kept reports alone. It reads no table. */
record LakeOverview(TableRegistry registry, HealthMonitor health) {
  /**
   * The lake, and one page of its tables.
   *
   * @param total how many tables pass the filters, which narrow only this and {@code tables}
   */
  record Lake(
      List<String> roots,
      int watched,
      long observed,
      Counts counts,
      FileCounts files,
      List<HealthJson.TrendPoint> trend,
      int total,
      List<Row> tables) {}

  record Counts(long problem, long warning, long ok, long unchecked) {}

  /** One table. Its health is null until it has been checked. */
  record Row(
      String id,
      String location,
      String name,
      String mode,
      @Nullable String health,
      List<HealthJson.Finding> findings,
      @Nullable FileCounts files,
      boolean paused,
      int pendingPlans) {}

  /** What a request asks for. A table must have each of the words in its name or location. */
  record Filter(Optional<String> health, Optional<String> mode, List<String> words) {
    private static final int MAX_SEARCH_LENGTH = 1_000;

    static Filter in(Context request) {
      String search = Objects.toString(request.queryParam("search"), "");
      if (search.length() > MAX_SEARCH_LENGTH) {
        throw new ApiException(
            HttpStatus.BAD_REQUEST,
            "The parameter search has more than %d characters.".formatted(MAX_SEARCH_LENGTH));
      }
      return new Filter(
          Parameters.choice(request, "health", "ok", "warning", "problem"),
          Parameters.choice(request, "mode", TableRegistry.SERVED, TableRegistry.OBSERVED),
          List.of(search.toLowerCase(Locale.ROOT).split("\\s+")));
    }

    private boolean admits(Entry table) {
      String text = (table.name() + " " + table.location()).toLowerCase(Locale.ROOT);
      return (health.isEmpty() || health.equals(table.level()))
          && mode.map(table.mode()::equals).orElse(true)
          && words.stream().allMatch(text::contains);
    }
  }

  private record Entry(String location, String mode, Optional<TableHealth> report) {
    static final Comparator<Entry> WORST_FIRST =
        Comparator.comparing(
            (Entry entry) -> entry.report().orElse(null),
            Comparator.nullsLast(TableHealth.WORST_FIRST));

    String name() {
      return report.map(TableHealth::name).orElseGet(() -> RelativePaths.name(location));
    }

    Optional<String> level() {
      return report.map(health -> health.level().label());
    }

    Row toRow() {
      Optional<HealthFigures> figures = report.flatMap(TableHealth::figures);
      return new Row(
          TableRegistry.idOf(location),
          location,
          name(),
          mode,
          level().orElse(null),
          HealthJson.findings(report),
          HealthJson.files(report),
          figures.map(HealthFigures::isPaused).orElse(false),
          figures.map(own -> own.pendingPlans().size()).orElse(0));
    }
  }

  Lake page(Filter filter, PageRange range) {
    List<Entry> all = registry.locations().stream().map(this::entryOf).toList();
    List<TableHealth> reports = all.stream().flatMap(entry -> entry.report().stream()).toList();
    List<Entry> matching = all.stream().filter(filter::admits).sorted(Entry.WORST_FIRST).toList();
    ToLongFunction<HealthLevel> count =
        level -> reports.stream().filter(report -> report.level() == level).count();
    return new Lake(
        registry.roots(),
        all.size(),
        all.stream().filter(entry -> entry.mode().equals(TableRegistry.OBSERVED)).count(),
        new Counts(
            count.applyAsLong(HealthLevel.PROBLEM),
            count.applyAsLong(HealthLevel.WARNING),
            count.applyAsLong(HealthLevel.OK),
            all.size() - reports.size()),
        reports.stream()
            .flatMap(report -> report.figures().stream())
            .map(FileCounts::of)
            .reduce(FileCounts.NONE, FileCounts::plus),
        HealthJson.trend(health.trend()),
        matching.size(),
        range.of(matching).stream().map(Entry::toRow).toList());
  }

  private Entry entryOf(String table) {
    Optional<TableHealth> report = health.report(table);
    return new Entry(table, registry.modeOf(table, report), report);
  }
}
