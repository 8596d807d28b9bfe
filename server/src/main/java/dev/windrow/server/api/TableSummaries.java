package dev.windrow.server.api;

import dev.windrow.events.TableFailure;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWriteDetector;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Summarizes each table's state and health, without listing its partitions. */
final class TableSummaries {
  /**
   * The summary of one table.
   *
   * @param notes why the table's health is not {@code ok}
   * @param state null if the table cannot be read
   */
  record Summary(
      String id,
      String location,
      String name,
      boolean removable,
      Health health,
      List<String> notes,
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
      List<PlanForecasts.NextPlan> next) {}

  private record PlanningStatus(Optional<String> refusal, List<PlanForecasts.NextPlan> next) {}

  private static final int CACHED_TABLES = 1_000;

  private final Tables tables;
  private final TableRegistry registry;

  private final PlanActivity activity;
  private final ExpiringCache<String, PlanningStatus> statuses;

  TableSummaries(Tables tables, TableRegistry registry, PlanActivity activity) {
    this.tables = tables;
    this.registry = registry;

    this.activity = activity;
    this.statuses = new ExpiringCache<>(tables.platform(), CACHED_TABLES, Duration.ofSeconds(10));
  }

  Summary of(String location) {
    try {
      return read(tables.open(location), location);
    } catch (WindrowException failure) {
      return unreadable(
          location,
          failure instanceof TransientException ? Health.WARNING : Health.PROBLEM,
          String.valueOf(failure.getMessage()));
    }
  }

  Summary unreadable(String location, Health health, String why) {
    return new Summary(
        TableRegistry.idOf(location),
        location,
        RelativePaths.name(location),
        registry.isRemovable(location),
        health,
        List.of(why),
        null);
  }

  private Summary read(Table table, String location) {
    Timeline timeline = table.readTimeline();
    OperatorRequests controls = new OperatorRequests(table.storage());
    boolean paused = controls.isPaused();
    boolean requested = controls.isClusteringRequested();
    String revision = registry.revision(location, timeline);
    PlanningStatus status =
        statuses.get(
            location, List.of(revision, paused, requested), () -> planningStatus(table, timeline));
    List<String> notes = new ArrayList<>(status.refusal().stream().toList());
    notes.addAll(warnings(table, timeline));
    Health health =
        status.refusal().isPresent()
            ? Health.PROBLEM
            : notes.isEmpty() ? Health.OK : Health.WARNING;
    int pending = timeline.pendingWrites().size() - timeline.pendingChanges().size();
    TableProperties properties = table.properties();
    return new Summary(
        TableRegistry.idOf(location),
        location,
        properties.qualifiedName(),
        registry.isRemovable(location),
        health,
        notes,
        new Details(
            properties.isMergeOnRead() ? "merge-on-read" : "copy-on-write",
            table.version().number(),
            paused,
            requested,
            pending,
            revision,
            status.next()));
  }

  private PlanningStatus planningStatus(Table table, Timeline timeline) {
    try {
      Preflight.requireForServices(table);
      return new PlanningStatus(Optional.empty(), PlanForecasts.nextPlans(table, timeline));
    } catch (TransientException temporary) {
      throw temporary;
    } catch (WindrowException refusal) {
      return new PlanningStatus(Optional.of(String.valueOf(refusal.getMessage())), List.of());
    }
  }

  private List<String> warnings(Table table, Timeline timeline) {
    List<String> warnings = new ArrayList<>();
    registry
        .tableFailure(table.location())
        .filter(TableFailure::isLogged)
        .map(failure -> failure.since().truncatedTo(ChronoUnit.SECONDS))
        .map("Its events have not been published since %s. The service's log says why."::formatted)
        .ifPresent(warnings::add);
    activity.of(table.location()).descendingMap().values().stream()
        .flatMap(messages -> messages.ended().stream())
        .findFirst()
        .filter(last -> last.hasFailure() && !timeline.isPending(last.plan()))
        .ifPresent(
            last ->
                warnings.add(
                    "Plan %s failed%s. %s"
                        .formatted(
                            last.plan(),
                            last.groups().committed() > 0 ? " in part" : "",
                            last.reason())));
    for (TimelineInstant plan : timeline.with(Action.COMPACTION)) {
      PlanRetry.afterFailure(table, plan.time())
          .map(retry -> Numbers.count(retry.failures(), "time"))
          .map(
              times ->
                  "Compaction %s has failed %s and stays pending.".formatted(plan.time(), times))
          .ifPresent(warnings::add);
    }
    for (Quarantine quarantine : Quarantine.on(table)) {
      warnings.add(
          Numbers.count(quarantine.files().size(), "file") + " " + quarantine.describe(table));
    }
    for (TimelineInstant write : timeline.pendingChanges()) {
      StalledWriteDetector.describe(table, write)
          .ifPresent(stalled -> warnings.add("Nothing is planned while " + stalled + "."));
    }
    return warnings;
  }
}
