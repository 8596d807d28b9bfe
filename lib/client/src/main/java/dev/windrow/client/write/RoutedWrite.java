package dev.windrow.client.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.windrow.client.Commit;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.avro.Schema;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An insert, upsert or delete. Keys are looked up before its instant is taken, so the instant is
 * later than every file it follows, and its inflight file names the groups that it will change.
 */
record RoutedWrite(WriteContext context, IncomingRows changes, TableServices services) {
  private static final Logger LOG = LoggerFactory.getLogger(RoutedWrite.class);

  /** How often a lookup is repeated after another commit. Nothing is written by then. */
  private static final int MAX_LOOKUPS = 10;

  Commit commit(WriteSnapshot first) {
    Table table = context.table();
    int retries = table.settings().get(ClientSettings.CONFLICT_RETRIES);
    int lookups = MAX_LOOKUPS;
    for (WriteSnapshot snapshot = first; ; snapshot = first.anew(table.readTimeline())) {
      requireSameSchema(snapshot);
      PendingCommit commit = new PendingCommit(context);
      try (commit;
          RowRoutes routes = new RowRoutes(context)) {
        return attempt(snapshot, routes, commit);
      } catch (CompactionConflictException overtaken) {
        if (--lookups == 0) {
          throw context.conflict(String.valueOf(overtaken.getMessage()));
        }
        LOG.debug("Starting again, as {}.", overtaken.getMessage());
        overtaken.toFinish().ifPresent(this::finishCompaction);
      } catch (WriteConflictException conflict) {
        if (commit.hasBegun() ? retries-- == 0 : --lookups == 0) {
          throw conflict;
        }
        LOG.debug("Starting again. {}", conflict.getMessage());
      }
    }
  }

  private Commit attempt(WriteSnapshot snapshot, RowRoutes routes, PendingCommit commit) {
    Router router =
        snapshot
            .bucketIndex()
            .<Router>map(index -> new BucketRouter(context, changes, snapshot, index))
            .orElseGet(() -> new RowRouter(context, changes, snapshot));
    router.route(routes);
    AtomicReference<WriteSnapshot> begun = new AtomicReference<>(snapshot);
    commit.begin(
        timeline -> {
          requireNotUndone(snapshot, timeline);
          WriteSnapshot now = snapshot.at(timeline);
          begun.set(now);
          requireSameSchema(now);
          requireNoConflict(router, routes, snapshot, now);
          routes.follow(now);
          CompactionConflicts.check(
              context.table(), routes, snapshot.timeline(), timeline, Optional.empty());
          conflictingPlans(routes, timeline).forEach(plan -> requireOwnPlan(timeline, plan));
          router.chooseSmallFiles(routes, now, FileGroupClaims.on(timeline));
          return routes.slices();
        });
    passConflictingPlans(routes);
    RoutedRowWriter writer = new RoutedRowWriter(context, commit, snapshot.isNonBlocking());
    List<WriteStat> written = writer.write(routes);
    WriteSnapshot then = requireNonNull(begun.get());
    return commit.complete(
        written,
        writer.keyChanges(),
        routes.outdated,
        timeline -> {
          requireNotUndone(then, timeline);
          requireNoConflict(router, routes, then, then.at(timeline));
          CompactionConflicts.check(
              context.table(), routes, snapshot.timeline(), timeline, Optional.of(commit.time()));
          List<TimelineInstant> plans =
              conflictingPlans(routes, timeline).stream()
                  .filter(plan -> !timeline.pendingOwnPlans().contains(plan))
                  .toList();
          if (!plans.isEmpty()) {
            throw context.conflict(
                "clustering %s was planned meanwhile for files that this write changes"
                    .formatted(plans.get(0).time()));
          }
        });
  }

  private void finishCompaction(InstantTime time) {
    Table table = context.table();
    table
        .readTimeline()
        .pendingPlan(time)
        .ifPresent(
            plan -> {
              LOG.warn(
                  "Finishing {} {} first, since this write brings back a key that was deleted from"
                      + " its files.",
                  plan.kind().label(),
                  time);
              services.finish(table, time);
            });
    if (table.readTimeline().isPending(time)) {
      throw new WindrowException(
          "Cannot write to %s: the write brings back a key that was deleted from the files of compaction %s, which Hudi is running or which has failed. Write again once it has completed. If no Hudi writer upserts with the simple or bloom index, set %s=false instead."
              .formatted(table.location(), time, ClientSettings.FINISHES_COMPACTIONS.key()));
    }
  }

  /** The inflight file names the groups, so a plan of Windrow's drops them and commits the rest. */
  private void passConflictingPlans(RowRoutes routes) {
    Timeline timeline = context.table().readTimeline();
    for (TimelineInstant plan : conflictingPlans(routes, timeline)) {
      requireOwnPlan(timeline, plan);
      services.makeWay(context.table(), plan.time());
    }
  }

  private void requireOwnPlan(Timeline timeline, TimelineInstant plan) {
    if (timeline.clusteringPlan(plan).filter(ClusteringPlan::isOwnedByWindrow).isEmpty()) {
      throw new WindrowException(
          "Cannot write to %s: Hudi's pending clustering %s names files that this write changes. Let it finish, run it with windrow cluster, or end it with windrow cancel."
              .formatted(context.table().location(), plan.time()));
    }
  }

  /** Refuses a changed schema, whose files may hold columns that this write would drop. */
  private void requireSameSchema(WriteSnapshot snapshot) {
    Schema current = snapshot.schema().avro();
    if (!current.equals(context.formerSchema().avro())
        && !current.equals(context.schema().avro())) {
      throw context.conflict("another commit changed the schema meanwhile");
    }
  }

  /** Undoing a write can bring back keys that the lookup did not find. */
  private void requireNotUndone(WriteSnapshot snapshot, Timeline timeline) {
    if (snapshot.isUndoneOn(timeline)) {
      throw context.conflict("a restore or a rollback undid a commit meanwhile");
    }
  }

  private void requireNoConflict(
      Router router, RowRoutes routes, WriteSnapshot then, WriteSnapshot now) {
    Optional<String> reason = router.conflict(routes, then, now);
    if (reason.isPresent()) {
      throw context.conflict(reason.get());
    }
  }

  private static List<TimelineInstant> conflictingPlans(RowRoutes routes, Timeline timeline) {
    return FileGroupClaims.clusteringsOf(
        routes.slices().stream().map(FileSlice::group).collect(toSet()), timeline);
  }
}
