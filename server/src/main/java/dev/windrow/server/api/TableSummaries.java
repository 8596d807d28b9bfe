package dev.windrow.server.api;

import dev.windrow.server.health.HealthMonitor;
import dev.windrow.services.health.HealthFinding;
import dev.windrow.services.health.HealthLevel;
import dev.windrow.services.health.Observation;
import dev.windrow.services.health.PlanGain;
import dev.windrow.services.health.TableHealth;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Joins each table's health, which {@link HealthMonitor} keeps, with its state as it is now. */
final class TableSummaries {
  /**
   * The summary of one table.
   *
   * @param notes each finding and its remedy as one text
   * @param checkedAt null until the table's health has been checked
   * @param observation null unless the table is only observed
   * @param state null if the table cannot be read
   */
  record Summary(
      String id,
      String location,
      String name,
      boolean removable,
      String origin,
      String mode,
      String health,
      List<String> notes,
      List<HealthJson.Finding> findings,
      @Nullable String checkedAt,
      HealthJson.@Nullable FileCounts files,
      List<PlanGain> work,
      @Nullable Observation observation,
      HealthJson.@Nullable Ingestion ingestion,
      @Nullable Details state) {}

  /**
   * The part of a summary that is read from the table.
   *
   * @param revision changes whenever the timeline does
   */
  record Details(
      String type,
      int version,
      boolean paused,
      boolean clusteringRequested,
      int pendingPlans,
      String revision,
      List<PlanForecasts.NextPlan> next) {
    Details inViewOf(TableHealth report) {
      return new Details(
          type,
          version,
          paused,
          clusteringRequested,
          pendingPlans,
          revision,
          next.stream().map(plan -> plan.inViewOf(report)).toList());
    }
  }

  private static final int CACHED_TABLES = 1_000;

  /** The list of tables waits at most this long for tables whose storage is slow. */
  private static final Duration LIST_TIMEOUT = Duration.ofSeconds(3);

  /** The list reads this many tables at once, and one more for each wait that runs out. */
  private static final int LIST_WIDTH = 16;

  private static final Duration LIST_WAIT = Duration.ofMillis(15);

  /** After this long, a summary has the earlier report, while the check goes on. */
  private static final Duration CHECK_WAIT = Duration.ofSeconds(2);

  private final TableRegistry registry;
  private final HealthMonitor health;
  private final RequestPool requests;
  private final ExpiringCache<String, List<PlanForecasts.NextPlan>> nextPlans;
  private final ExpiringCache<String, Boolean> checked;

  TableSummaries(
      Platform platform, TableRegistry registry, HealthMonitor health, RequestPool requests) {
    this.registry = registry;
    this.health = health;
    this.requests = requests;
    this.nextPlans = new ExpiringCache<>(platform, CACHED_TABLES, Duration.ofSeconds(10));
    this.checked = new ExpiringCache<>(platform, CACHED_TABLES, Duration.ofMinutes(1));
  }

  /** Summarizes a table that someone looks at, which is therefore checked sooner than others. */
  Summary of(String location) {
    health.noteChange(location);
    Optional<Details> state = stateOf(location);
    checked.get(location, state, () -> check(location));
    return summary(location, state);
  }

  /** Summarizes many tables from their kept reports. One that is not read in time has no state. */
  List<Summary> ofAll(List<String> locations) {
    long deadline = System.nanoTime() + LIST_TIMEOUT.toNanos();
    List<CompletableFuture<Record>> answers = new ArrayList<>();
    for (int next = 0; next < locations.size() && System.nanoTime() < deadline; next++) {
      if (next >= LIST_WIDTH) {
        RequestPool.await(answers.get(next - LIST_WIDTH), LIST_WAIT);
      }
      String location = locations.get(next);
      answers.add(
          requests
              .submit(location, "summary", () -> listed(location))
              .exceptionally(failure -> summary(location, Optional.empty())));
    }
    List<Summary> rows = new ArrayList<>();
    for (String location : locations) {
      Optional<Record> answer =
          rows.size() < answers.size()
              ? RequestPool.await(
                  answers.get(rows.size()), Duration.ofNanos(deadline - System.nanoTime()))
              : Optional.empty();
      rows.add(
          answer.map(Summary.class::cast).orElseGet(() -> summary(location, Optional.empty())));
    }
    return rows;
  }

  /** Checks a table only if its report is missing, or wrong about whether it can be read. */
  private Summary listed(String location) {
    Optional<Details> state = stateOf(location);
    if (health
        .report(location)
        .filter(report -> report.figures().isPresent() == state.isPresent())
        .isEmpty()) {
      checked.get(location, state, () -> check(location));
    }
    return summary(location, state);
  }

  private boolean check(String location) {
    return RequestPool.await(
            requests.submit(location, "health", () -> health.refresh(location)), CHECK_WAIT)
        .isPresent();
  }

  private Summary summary(String location, Optional<Details> state) {
    Optional<TableHealth> report = health.report(location);
    return new Summary(
        TableRegistry.idOf(location),
        location,
        report.map(TableHealth::name).orElseGet(() -> RelativePaths.name(location)),
        registry.isRemovable(location),
        registry.originOf(location),
        registry.modeOf(location, report),
        report.map(TableHealth::level).orElse(HealthLevel.WARNING).label(),
        report
            .map(known -> known.findings().stream().map(HealthFinding::describe).toList())
            .orElse(List.of("Its health has not been checked yet.")),
        HealthJson.findings(report),
        report.map(known -> known.checkedAt().toString()).orElse(null),
        HealthJson.files(report),
        report.map(TableHealth::work).orElse(List.of()),
        report.flatMap(TableHealth::observation).orElse(null),
        HealthJson.ingestion(report),
        state.map(details -> report.map(details::inViewOf).orElse(details)).orElse(null));
  }

  /** Empty for a table that cannot be read. Its health says why. */
  private Optional<Details> stateOf(String location) {
    try {
      Table table = registry.openToRead(location);
      Timeline timeline = table.readTimeline();
      OperatorRequests controls = new OperatorRequests(table.storage());
      boolean paused = controls.isPaused();
      boolean requested = controls.isClusteringRequested();
      String revision = registry.revision(location, timeline);
      return Optional.of(
          new Details(
              table.properties().isMergeOnRead() ? "merge-on-read" : "copy-on-write",
              table.version().number(),
              paused,
              requested,
              timeline.pendingWrites().size() - timeline.pendingChanges().size(),
              revision,
              ServingMode.of(table).isObserved()
                  ? List.of()
                  : nextPlans.get(
                      location,
                      List.of(revision, paused, requested),
                      () -> PlanForecasts.nextPlans(table, timeline))));
    } catch (WindrowException unreadable) {
      return Optional.empty();
    }
  }
}
