package dev.windrow.table;

import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.schema.ColumnIds;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Finds the columns that a plan's new files must have. Under schema-on-read, readers take a file to
 * have the version of its instant, so a column that was altered since is written as it was then.
 */
public final class PlanSchema {
  private static final String ALTER = "ALTER_SCHEMA";

  private PlanSchema() {}

  /** Throws while an earlier {@code ALTER TABLE} is pending, whose version would be the plan's. */
  public static TableSchema of(Table table, Timeline timeline, InstantTime plan) {
    for (TimelineInstant write : timeline.pendingChanges()) {
      if (write.time().isBefore(plan)
          && write.state() == State.INFLIGHT
          && timeline.metadata(write).operation().equals(ALTER)) {
        throw new TransientException(
            "The columns of %s are being altered by the pending %s."
                .formatted(table.location(), write.time()));
      }
    }
    TableSchema now = TableSchema.current(table, timeline);
    return now.ids()
        .map(ids -> new ColumnIds(ids.history().at(plan), ids.history()))
        .filter(then -> then.version().id() != now.ids().orElseThrow().version().id())
        .map(then -> now.asOf(table, lastSchemaBefore(plan, table, timeline), then))
        .orElse(now);
  }

  private static String lastSchemaBefore(InstantTime plan, Table table, Timeline timeline) {
    NavigableMap<InstantTime, String> schemas = new TreeMap<>();
    BiConsumer<InstantTime, CommitMetadata> note =
        (time, commit) ->
            commit
                .schema()
                .filter(json -> time.isBefore(plan) && !commit.isService())
                .ifPresent(json -> schemas.put(time, json));
    timeline
        .completedWrites()
        .forEach(write -> note.accept(write.time(), timeline.metadata(write)));
    if (schemas.isEmpty()) {
      table
          .archive()
          .forEachFile(
              plan::isAfter,
              Optional.empty(),
              (file, bytes) -> {
                if (file.state() == State.COMPLETED && file.action().writesData()) {
                  note.accept(file.time(), CommitCodec.decode(file, bytes));
                }
              });
    }
    if (schemas.isEmpty()) {
      throw new WindrowException(
          "No commit of %s before %s has a schema.".formatted(table.location(), plan));
    }
    return schemas.lastEntry().getValue();
  }
}
