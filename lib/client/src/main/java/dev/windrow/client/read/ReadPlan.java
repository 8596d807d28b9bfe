package dev.windrow.client.read;

import dev.windrow.client.Query;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.Partitions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query, resolved against one reading of the timeline.
 *
 * @param schema a schema to which every selected file can be converted
 */
public record ReadPlan(
    Table table, TableSchema schema, Schema rowType, FileSelection selection, RowSelection rows) {
  private static final Logger LOG = LoggerFactory.getLogger(ReadPlan.class);
  private static final int MAX_ROUNDS = 10;

  /** Plans a read, and starts again if a clean or rollback meanwhile may have deleted files. */
  public static ReadPlan of(Table table, Query query) {
    Predicate<String> partitions = partitionFilter(table, query.partitions());
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Timeline timeline = table.readTimeline();
      requireNoRestore(table, timeline);
      ReadPlan plan = of(table, timeline, query, partitions);
      Timeline later = table.readTimeline();
      requireNoRestore(table, later);
      if (!CommittedFiles.mayHaveChanged(timeline, later)) {
        // A read of changes has checked the files of its own range.
        if (query.since().isEmpty()) {
          requireWhole(table, plan.selection(), partitions.and(plan.rows().partitions()));
        }
        return query.isReadOptimized() ? plan.withoutLogs() : plan;
      }
    }
    throw new TransientException(
        "Cannot read %s: it is cleaned more often than it can be listed."
            .formatted(table.location()));
  }

  /** A reader of logs that keeps these columns and the commit time. */
  SliceReader merger(Stream<LeafColumn> columns, RewriteThreads workers) {
    LeafColumn commitTime = FileSchema.of(schema.avro()).leaf(MetaColumns.COMMIT_TIME);
    return new SliceReader(
        table,
        selection.timeline(),
        schema,
        Stream.concat(Stream.of(commitTime), columns).distinct().toList(),
        RewriteSettings.from(table.settings()),
        workers);
  }

  private ReadPlan withoutLogs() {
    return new ReadPlan(table, schema, rowType, selection.withoutLogs(), rows);
  }

  private static void requireNoRestore(Table table, Timeline timeline) {
    for (TimelineInstant instant : timeline.instants()) {
      if (instant.action() == Action.RESTORE && !instant.isCompleted()) {
        throw new TransientException(
            "Cannot read %s while its restore %s is pending, since only some commits have been undone. Wait for it, or run it again if it was stopped."
                .formatted(table.location(), instant.time()));
      }
    }
  }

  private static void requireWhole(
      Table table, FileSelection selection, Predicate<String> partitions) {
    List<FileMismatch> missing =
        new CommittedFiles(table, selection.timeline())
            .compare(partitions, selection.slices()).stream()
                .filter(FileMismatch::isMissing)
                .toList();
    if (missing.isEmpty()) {
      return;
    }
    String loss =
        missing.get(0).describe(table)
            + (missing.size() == 1
                ? ""
                : " (and %s more)".formatted(Numbers.grouped(missing.size() - 1)));
    if (!table.settings().get(CommittedFiles.ALLOWS_MISSING)) {
      throw new WindrowException(
          "Cannot read %s: %s, so rows would be absent or old. Restore what is missing from a copy, or read the rest with %s=true."
              .formatted(table.location(), loss, CommittedFiles.ALLOWS_MISSING.key()));
    }
    LOG.warn("Rows of {} are absent or old: {}.", table.location(), loss);
  }

  private static ReadPlan of(Table table, Timeline timeline, Query query, Predicate<String> named) {
    Optional<Checkpoint> since =
        query.since().map(text -> Checkpoint.parse(text, table.timelineZone()));
    Optional<Checkpoint> until =
        query.until().map(text -> Checkpoint.parse(text, table.timelineZone()));
    TableSupport.requireReadable(table);
    TableSchema schema = TableSchema.current(table, timeline).forReading();
    // Where columns can be renamed, only the selection tells what the filter's names meant.
    Optional<RowSelection> early =
        schema.ids().isPresent() && until.isPresent()
            ? Optional.empty()
            : Optional.of(RowSelection.of(table, timeline, schema, query));
    Predicate<String> partitions = early.map(rows -> named.and(rows.partitions())).orElse(named);
    SnapshotSelector snapshots = new SnapshotSelector(table, timeline, partitions);
    FileSelection selection =
        since
            .map(
                start -> new IncrementalSelector(table, timeline, partitions).between(start, until))
            .or(() -> until.map(end -> snapshots.asOf(end.time())))
            .orElseGet(snapshots::latest);
    selection.slices().forEach(slice -> requireReadable(table, slice));
    TableSchema then =
        selection.timeline().completedWrites().stream()
                .anyMatch(write -> timeline.metadata(write).schema().isPresent())
            ? TableSchema.current(table, selection.timeline()).forReading()
            : schema;
    // A column that has been renamed or dropped since can be read only as it was then.
    TableSchema read = schema.ids().isPresent() ? then : schema;
    RowSelection rows =
        early.orElseGet(() -> RowSelection.of(table, selection.timeline(), read, query));
    return new ReadPlan(
        table,
        read,
        rowType(table, query, read, then.avro()),
        selection.in(rows.partitions()),
        rows);
  }

  /** Accepts the partitions at or below some paths, or all if there is no path. */
  public static Predicate<String> partitionFilter(Table table, List<String> given) {
    if (given.isEmpty()) {
      return partition -> true;
    }
    List<String> paths = given.stream().map(path -> path.replaceAll("/+$", "")).toList();
    List<String> known = Partitions.list(table.storage());
    for (String path : paths) {
      if (known.stream().noneMatch(partition -> isAtOrBelow(partition, path))) {
        LOG.warn(
            "{} has no partition '{}'.{}",
            table.location(),
            path,
            known.isEmpty() ? "" : " Its first is '%s'.".formatted(known.get(0)));
      }
    }
    return partition -> paths.stream().anyMatch(path -> isAtOrBelow(partition, path));
  }

  private static boolean isAtOrBelow(String partition, String path) {
    return (partition + "/").startsWith(path + "/");
  }

  /** Refuses a slice whose files disagree with its commits, unless Hudi goes by listings alone. */
  private static void requireReadable(Table table, FileSlice slice) {

    if (slice.doubt().isPresent()
        && (table.properties().hasMetadataTable() || table.properties().isMergeOnRead())) {
      throw new WindrowException(
          "Cannot read %s: %s, so it is unknown which rows count. Remove a stray file, or restore a missing one."
              .formatted(table.location(), slice.doubt().get()));
    }
  }

  /** Returns the selected columns, or else those of the query's time, with their current types. */
  private static Schema rowType(Table table, Query query, TableSchema schema, Schema then) {
    Schema stored = FileSchema.of(schema.avro()).root().avro();
    List<String> own =
        then.getFields().stream()
            .map(Schema.Field::name)
            .filter(name -> stored.getField(name) != null)
            .toList();
    Set<String> names = new LinkedHashSet<>(query.hasMetaColumns() ? MetaColumns.NAMES : List.of());
    names.addAll(query.columns().isEmpty() ? own : query.columns());
    List<Schema.Field> fields = new ArrayList<>();
    for (String name : names) {
      Schema.Field field =
          Stream.concat(Stream.ofNullable(stored.getField(name)), stored.getFields().stream())
              .filter(other -> other.name().equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new WindrowException(
                          "%s has no column '%s'. Its columns are: %s."
                              .formatted(table.location(), name, String.join(", ", own))));
      if (fields.stream().noneMatch(other -> other.name().equals(field.name()))) {
        fields.add(new Schema.Field(field, field.schema()));
      }
    }
    return Schema.createRecord(
        stored.getName(), stored.getDoc(), stored.getNamespace(), false, fields);
  }
}
