package dev.windrow.server.api;

import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the instants on a table's active timeline. */
final class InstantReports {
  /** A page of instants, newest first. */
  record Page(int total, List<Row> instants) {}

  /**
   * One instant.
   *
   * @param kind the action, except that {@code clustering} and {@code compaction} keep those names
   *     after they complete
   * @param written null unless the instant is a completed write
   */
  record Row(
      InstantTime instant,
      String action,
      String kind,
      String state,
      String startedAt,
      @Nullable String completedAt,
      @Nullable Written written) {}

  record Written(String operation, int files, long bytes, long rows, int replacedFiles) {}

  private record Key(String table, InstantFile file) {}

  private static final int CACHED_ROWS = 10_000;

  private final ExpiringCache<Key, Row> rows;

  InstantReports(Platform platform) {
    rows = new ExpiringCache<>(platform, CACHED_ROWS, Duration.ofHours(1));
  }

  Page page(Table table, PageRange range) {
    Timeline timeline = table.readTimeline();
    List<TimelineInstant> instants = new ArrayList<>(timeline.instants());
    Collections.reverse(instants);
    return new Page(
        instants.size(),
        range.of(instants).stream().map(instant -> describe(table, timeline, instant)).toList());
  }

  Row describe(Table table, Timeline timeline, TimelineInstant instant) {
    try {
      return rows.get(
          new Key(table.location(), instant.file()), instant, () -> read(timeline, instant));
    } catch (TransientException unreadable) {
      // One damaged or half-written file should not hide the others.
      return row(instant, instant.action().word(), null);
    }
  }

  private static Row read(Timeline timeline, TimelineInstant instant) {
    String kind =
        timeline.isClustering(instant)
            ? Plan.Kind.CLUSTERING.label()
            : Timeline.isCompaction(instant)
                ? compactionKind(instant).label()
                : instant.action().word();
    if (!instant.isCompleted() || !instant.action().writesData()) {
      return row(instant, kind, null);
    }
    CommitMetadata commit = timeline.metadata(instant);
    List<WriteStat> files = commit.writeStats();
    return row(
        instant,
        kind,
        new Written(
            commit.operation(),
            files.size(),
            files.stream().mapToLong(WriteStat::bytes).sum(),
            files.stream().mapToLong(WriteStat::rows).sum(),
            commit.replaced().size()));
  }

  private static Row row(TimelineInstant instant, String kind, @Nullable Written written) {
    return new Row(
        instant.time(),
        instant.action().word(),
        kind,
        instant.state().label(),
        instant.startedAt().toString(),
        instant.isCompleted() ? instant.modifiedAt().toString() : null,
        written);
  }

  private static Plan.Kind compactionKind(TimelineInstant compaction) {
    return compaction.action().completesAs() == Action.COMMIT
        ? Plan.Kind.COMPACTION
        : Plan.Kind.LOG_COMPACTION;
  }
}
