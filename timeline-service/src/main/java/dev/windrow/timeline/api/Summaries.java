package dev.windrow.timeline.api;

import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.Trouble;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.staging.Controls;
import dev.windrow.table.staging.Retry;
import dev.windrow.table.staging.SetAside;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.StalledWrites;
import dev.windrow.timeline.api.TableOperations.NextPlan;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says how each table stands, without listing its partitions. */
final class Summaries {
  /**
   * One table.
   *
   * @param notes why its health is not {@code ok}
   * @param state null if the table cannot be read
   */
  record Summary(
      String id,
      String location,
      String name,
      boolean removable,
      Health health,
      List<String> notes,
      @Nullable TableState state) {}

  /**
   * What was read from the table.
   *
   * @param revision changes whenever the timeline does
   */
  record TableState(
      String type,
      int version,
      boolean paused,
      boolean clusteringRequested,
      int pendingPlans,
      String revision,
      List<NextPlan> next) {}

  private record Verdict(Optional<String> refusal, List<NextPlan> next) {}

  private static final int KEPT_TABLES = 1_000;

  private final Tables tables;
  private final Catalog catalog;
  private final TableOperations operations;
  private final Activity activity;
  private final Memo<String, Verdict> verdicts;

  Summaries(Tables tables, Catalog catalog, TableOperations operations, Activity activity) {
    this.tables = tables;
    this.catalog = catalog;
    this.operations = operations;
    this.activity = activity;
    this.verdicts = new Memo<>(tables.platform(), KEPT_TABLES, Duration.ofSeconds(10));
  }

  Summary of(String location) {
    try {
      return read(tables.open(location), location);
    } catch (WindrowException failure) {
      return unread(
          location,
          failure instanceof TransientException ? Health.WARNING : Health.PROBLEM,
          String.valueOf(failure.getMessage()));
    }
  }

  Summary unread(String location, Health health, String why) {
    return new Summary(
        Catalog.idOf(location),
        location,
        RelativePaths.name(location),
        catalog.isRemovable(location),
        health,
        List.of(why),
        null);
  }

  private Summary read(Table table, String location) {
    Timeline timeline = table.readTimeline();
    Controls controls = new Controls(table.storage());
    boolean paused = controls.isPaused();
    boolean requested = controls.isClusteringRequested();
    String revision = catalog.revision(location, timeline);
    Verdict verdict =
        verdicts.get(location, List.of(revision, paused, requested), () -> judge(table, timeline));
    List<String> notes = new ArrayList<>(verdict.refusal().stream().toList());
    notes.addAll(warnings(table, timeline));
    Health health =
        verdict.refusal().isPresent()
            ? Health.PROBLEM
            : notes.isEmpty() ? Health.OK : Health.WARNING;
    int pending = timeline.pendingWrites().size() - timeline.pendingChanges().size();
    TableProperties properties = table.properties();
    return new Summary(
        Catalog.idOf(location),
        location,
        properties.qualifiedName(),
        catalog.isRemovable(location),
        health,
        notes,
        new TableState(
            properties.isMergeOnRead() ? "merge-on-read" : "copy-on-write",
            table.version().number(),
            paused,
            requested,
            pending,
            revision,
            verdict.next()));
  }

  private Verdict judge(Table table, Timeline timeline) {
    try {
      operations.requireServable(table);
      return new Verdict(Optional.empty(), operations.nextPlans(table, timeline));
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException refusal) {
      return new Verdict(Optional.of(String.valueOf(refusal.getMessage())), List.of());
    }
  }

  private List<String> warnings(Table table, Timeline timeline) {
    List<String> warnings = new ArrayList<>();
    catalog
        .trouble(table.location())
        .filter(Trouble::isLogged)
        .ifPresent(
            trouble ->
                warnings.add(
                    "Its events have not been published since %s. The service's log says why."
                        .formatted(trouble.since().truncatedTo(ChronoUnit.SECONDS))));
    activity.of(table.location()).descendingMap().values().stream()
        .flatMap(news -> news.ended().stream())
        .findFirst()
        .filter(last -> last.ending() == Ending.FAILED && timeline.write(last.plan()).isEmpty())
        .ifPresent(
            last -> warnings.add("Plan %s failed. %s".formatted(last.plan(), last.reason())));
    timeline
        .with(Action.COMPACTION)
        .forEach(
            plan ->
                Retry.afterFailure(table, plan.time())
                    .ifPresent(
                        retry ->
                            warnings.add(
                                "Compaction %s has failed %s and stays pending."
                                    .formatted(
                                        plan.time(), Numbers.count(retry.failures(), "time")))));
    SetAside.on(table)
        .forEach(
            note ->
                warnings.add(
                    Numbers.count(note.files().size(), "file") + " " + note.describe(table)));
    timeline
        .pendingChanges()
        .forEach(
            write ->
                StalledWrites.describe(table, write)
                    .ifPresent(
                        stalled -> warnings.add("Nothing is planned while " + stalled + ".")));
    return warnings;
  }
}
