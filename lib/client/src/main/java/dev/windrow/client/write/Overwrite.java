package dev.windrow.client.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.input.InputBatch;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.Table;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.metadata.KeyChanges;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Writes rows to new file groups, and replaces the old groups of their partitions or of the table.
 * It names no group while it is pending, so it fails no writer before it has completed.
 */
record Overwrite(WritePreparation known, WriteContext context, TableServices services) {
  ReplacePlan preview(InputReader reader) {
    Map<String, Long> rows = new HashMap<>();
    if (known.streams()) {
      reader.forEachBatch(
          given -> {
            InputBatch input = context.scheme().partitions().withDerivedColumn(given);
            if (!context.scheme().keys().areGenerated()) {
              context.scheme().keys().fill(input);
            }
            context
                .splitNewRows(input)
                .forEach((path, some) -> rows.merge(path, (long) some.length, Long::sum));
          });
    } else {
      try (IncomingRows changes = incomingRows(reader);
          RowRoutes routes = new RowRoutes(context)) {
        route(reader, changes, routes);
        routes.groups().stream()
            .filter(group -> group.updates > 0)
            .forEach(
                group -> rows.merge(group.slice.group().partition(), group.updates, Long::sum));
      }
    }
    Timeline timeline = context.table().readTimeline();
    context.table().requireNoMaintenance(timeline, "write to");
    return plan(new ReplacePlanner(context.table(), timeline, Optional.empty()), rows);
  }

  ReplaceResult<ReplacePlan> run(InputReader reader) {
    List<String> failedWrites =
        FailedWriteCleaner.on(context.table(), known.snapshot().timeline()).stream()
            .map(write -> write.time().text())
            .toList();
    ReplaceResult<ReplacePlan> result = known.streams() ? stream(reader) : fillBuckets(reader);
    new LosingClusterings(context.table(), services).concludeOwn(result.plan());
    return new ReplaceResult<>(result.plan().withFailedWrites(failedWrites), result.commit());
  }

  private ReplaceResult<ReplacePlan> stream(InputReader reader) {
    try (BulkInsert insert = new BulkInsert(context)) {
      reader.forEachBatch(insert::add);
      return complete(insert.pending(), insert.finishFiles());
    }
  }

  private ReplaceResult<ReplacePlan> fillBuckets(InputReader reader) {
    try (IncomingRows changes = incomingRows(reader);
        RowRoutes routes = new RowRoutes(context);
        PendingCommit commit = new PendingCommit(context)) {
      route(reader, changes, routes);
      commit.begin(timeline -> List.of());
      return complete(
          commit, new RoutedRowWriter(context, commit, /* isNonBlocking= */ false).write(routes));
    }
  }

  private IncomingRows incomingRows(InputReader reader) {
    return new IncomingRows(
        context, known.rules(), FileSchema.of(reader.schema()), Optional.empty());
  }

  private void route(InputReader reader, IncomingRows changes, RowRoutes routes) {
    reader.forEachBatch(changes::add);
    WriteSnapshot snapshot = known.snapshot();
    new BucketRouter(context, changes, snapshot, snapshot.bucketIndex().orElseThrow())
        .route(routes);
  }

  /** A commit since the overwrite first read the table is a conflict. A table service's is not. */
  private ReplaceResult<ReplacePlan> complete(PendingCommit commit, List<WriteStat> written) {
    Table table = context.table();
    Optional<InstantTime> own = Optional.of(commit.time());
    Map<String, Long> rows =
        written.stream()
            .collect(groupingBy(stat -> stat.group().partition(), summingLong(WriteStat::rows)));
    ReplacePlanner planner = new ReplacePlanner(table, table.readTimeline(), own);
    ReplacePlan intended = plan(planner, rows);
    AtomicReference<ReplacePlan> plan = new AtomicReference<>(intended);
    new LosingClusterings(table, services).cancelHudis(planner, intended);
    Commit done =
        commit.completeReplacing(
            written,
            KeyChanges.NONE,
            0,
            timeline -> {
              ReplacePlanner locked = new ReplacePlanner(table, timeline, own);
              ReplacePlan last = locked.planOverwrite(rows, isOfTable()).after(intended);
              locked.requireNoConflict(last, known.snapshot().timeline(), isOfTable());
              plan.set(last);
              return last.groups();
            });
    return new ReplaceResult<>(requireNonNull(plan.get()), Optional.of(done));
  }

  private ReplacePlan plan(ReplacePlanner planner, Map<String, Long> rows) {
    if (rows.isEmpty()
        && isOfTable()
        && !context.table().settings().get(ClientSettings.ALLOWS_EMPTY_OVERWRITE)) {
      throw context.refusal(
          "the input has no rows, so the overwrite would empty the table. If that is meant, add --allow-empty or set %s=true"
              .formatted(ClientSettings.ALLOWS_EMPTY_OVERWRITE.key()));
    }
    // Refuses a partition whose file ids show buckets that the settings do not name.
    rows.keySet().forEach(known.snapshot()::slices);
    return planner.requireNoObstacle(planner.planOverwrite(rows, isOfTable()));
  }

  private boolean isOfTable() {
    return context.operation() == Operation.INSERT_OVERWRITE_TABLE;
  }
}
