package dev.windrow.services.health;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;
import static java.util.stream.Collectors.toSet;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.services.TableService;
import dev.windrow.services.clustering.ClusteringSettings;
import dev.windrow.services.clustering.SortOrders;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.layout.TableDepth;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;

/** Measures the work that has gathered in a table: small files, logs and overlap. */
record BacklogCheck(Table table, Timeline timeline, List<FileSlice> slices) {
  private static final int DEPTH_FOOTERS = 20_000;
  private static final int BILLED_DEPTH_FOOTERS = 200;

  HealthFigures measure(
      List<TimelineInstant> pendingPlans, int stuckPlans, Optional<IngestFigures> ingestion) {
    long logBytes = slices.stream().mapToLong(FileSlice::logBytes).sum();
    return new HealthFigures(
        slices.stream().filter(slice -> slice.baseFile().isPresent()).count(),
        slices.stream().mapToLong(FileSlice::baseBytes).sum() + logBytes,
        small().count(),
        slices.stream().mapToLong(slice -> slice.logFiles().size()).sum(),
        logBytes,
        depth(),
        pendingPlans.stream().map(TimelineInstant::time).toList(),
        stuckPlans,
        InstantCheck.lastCompletedPlan(timeline).map(TimelineInstant::modifiedAt),
        new OperatorRequests(table.storage()).isPaused(),
        ingestion);
  }

  List<HealthFinding> findings(HealthFigures figures, ServiceForecast services) {
    return Stream.of(
            smallFiles(figures)
                .map(
                    text ->
                        HealthFinding.warning(
                            FindingKind.SMALL_FILES,
                            text,
                            remedy(TableService.CLUSTER, figures, services))),
            logs(figures)
                .map(
                    text ->
                        HealthFinding.warning(
                            FindingKind.LOG_BACKLOG,
                            text,
                            remedy(TableService.COMPACT, figures, services))),
            overlap(figures)
                .map(
                    text ->
                        HealthFinding.warning(
                            FindingKind.DEPTH,
                            text,
                            remedy(TableService.CLUSTER, figures, services))),
            unserved(figures, services))
        .flatMap(Optional::stream)
        .toList();
  }

  private Stream<FileSlice> small() {
    long limit = table.settings().get(ClusteringSettings.SMALL_FILE_LIMIT);
    return slices.stream()
        .filter(slice -> slice.baseFile().isPresent() && slice.baseBytes() < limit);
  }

  /** A file that is alone in its partition, or is a bucket, cannot be merged with any other. */
  private Optional<String> smallFiles(HealthFigures figures) {
    long target = table.settings().get(ClusteringSettings.TARGET_FILE_BYTES);
    long surplus =
        small()
            .collect(
                groupingBy(
                    slice -> slice.group().partition(), summarizingLong(FileSlice::baseBytes)))
            .values()
            .stream()
            .mapToLong(
                partition -> Math.max(0, partition.getCount() - 1 - partition.getSum() / target))
            .sum();
    return surplus < table.settings().get(HealthSettings.SMALL_FILES)
            || BucketIndex.of(table, timeline).isPresent()
        ? Optional.empty()
        : Optional.of(
            "%s of %s are small, and merging them would leave %s fewer."
                .formatted(
                    Numbers.grouped(figures.smallFiles()),
                    Numbers.count(figures.files(), "file"),
                    Numbers.grouped(surplus)));
  }

  private Optional<String> logs(HealthFigures figures) {
    int most = slices.stream().mapToInt(slice -> slice.logFiles().size()).max().orElse(0);
    return most < table.settings().get(HealthSettings.SLICE_LOGS)
            && figures.logBytes() < table.settings().get(HealthSettings.LOG_BYTES)
        ? Optional.empty()
        : Optional.of(
            "Readers must merge %s of %s, up to %s in one slice."
                .formatted(
                    Numbers.count(figures.logFiles(), "log file"),
                    Numbers.count(figures.logBytes(), "byte"),
                    Numbers.grouped(most)));
  }

  private OptionalDouble depth() {
    RowOrder order = SortOrders.configured(table.settings());
    if (!order.isSorted() || slices.isEmpty()) {
      return OptionalDouble.empty();
    }
    try {
      return TableDepth.of(
          table,
          timeline,
          slices,
          order,
          table.storage().supports(Capability.COSTLY_REQUESTS)
              ? BILLED_DEPTH_FOOTERS
              : DEPTH_FOOTERS);
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException unmeasurable) {
      return OptionalDouble
          .empty(); // A wrong sort column and a bad footer have findings of their own.
    }
  }

  private Optional<String> overlap(HealthFigures figures) {
    double aim = table.settings().get(ClusteringSettings.MAX_DEPTH);
    double depth = figures.depth().orElse(0);
    return aim == 0 || depth <= Math.max(aim, table.settings().get(HealthSettings.DEPTH))
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "A value of %s lies in %.1f files on average, so filters skip few files.",
                String.join(", ", table.settings().get(ClusteringSettings.SORT_COLUMNS)),
                depth));
  }

  /** A plan is overdue if it was due on the timeline as that stood the allowed time ago. */
  private Optional<HealthFinding> unserved(HealthFigures figures, ServiceForecast services) {
    Instant cutoff = table.platform().now().minus(table.settings().get(HealthSettings.UNSERVED));
    if (!figures.pendingPlans().isEmpty()
        || figures.lastServed().filter(cutoff::isBefore).isPresent()) {
      return Optional.empty();
    }
    Set<InstantTime> later =
        timeline.instants().stream()
            .filter(instant -> instant.modifiedAt().isAfter(cutoff))
            .map(TimelineInstant::time)
            .collect(toSet());
    Timeline then = timeline.without(later::contains);
    return services.proposals().keySet().stream()
        .filter(
            kind ->
                !then.completedWrites().isEmpty()
                    && kind.newTrigger().evaluate(table, then).isDue())
        .findFirst()
        .map(
            kind ->
                HealthFinding.warning(
                    FindingKind.UNSERVED,
                    "A %s has been due for longer than %s. %s"
                        .formatted(
                            kind.label(),
                            HealthSettings.UNSERVED.key(),
                            figures
                                .lastServed()
                                .map(
                                    last ->
                                        "The table was last served at %s."
                                            .formatted(last.truncatedTo(ChronoUnit.SECONDS)))
                                .orElse("The active timeline shows no service.")),
                    remedy(TableService.valueOf(kind.operation().name()), figures, services)));
  }

  private String remedy(TableService service, HealthFigures figures, ServiceForecast services) {
    String name = service.operation().label();
    String command =
        Preflight.kindOf(table, service.operation()).map(PlanKind::command).orElse(name);
    if (!service.isOn(table.settings())) {
      return "Add %s to %s, or run windrow %s."
          .formatted(name, TableService.SETTING.key(), command);
    }
    if (services.refused().containsKey(service.operation())) {
      return "Windrow refuses to %s this table, so mend that first, or leave it to Hudi."
          .formatted(name);
    }
    if (ServingMode.of(table).isObserved()) {
      return "The table is only observed. Switch it on, or run windrow %s while no writer runs."
          .formatted(command);
    }
    return figures.isPaused()
        ? "Resume the table in the console, or run windrow %s.".formatted(command)
        : "See that the services run with enough executors, or run windrow %s.".formatted(command);
  }
}
