package dev.windrow.table;

import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.schema.ColumnIds;
import dev.windrow.table.schema.SchemaHistory;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/**
 * A table's columns, without Hudi's meta columns.
 *
 * @param json the schema as commits record it
 * @param supersedes accepts the writes that this schema is known to follow. If their files have a
 *     column that this schema lacks, it was dropped. In any other file it may have been added
 *     since.
 * @param ids present under schema-on-read, where columns are matched by id and not by name
 */
public record TableSchema(
    Schema avro, String json, Predicate<InstantTime> supersedes, Optional<ColumnIds> ids) {
  private static final Set<String> META_COLUMNS =
      Set.of(
          "_hoodie_commit_time",
          "_hoodie_commit_seqno",
          "_hoodie_record_key",
          "_hoodie_partition_path",
          "_hoodie_file_name");

  /** A schema that was not read from a timeline, and so marks no column as dropped. */
  public TableSchema(Schema avro, String json) {
    this(avro, json, write -> false);
  }

  /** A schema whose columns are matched by name. */
  public TableSchema(Schema avro, String json, Predicate<InstantTime> supersedes) {
    this(avro, json, supersedes, Optional.empty());
  }

  /** The schema of the newest write that has one, or else the one the table was created with. */
  public static TableSchema current(Table table, Timeline timeline) {
    List<TimelineInstant> newestFirst =
        timeline.completedWrites().stream()
            .sorted(Comparator.comparing(TimelineInstant::completionOrder).reversed())
            .filter(write -> timeline.metadata(write).schema().isPresent())
            .toList();
    // Services record the schema they started with, which a writer may have changed since.
    List<TimelineInstant> writers =
        newestFirst.stream().filter(write -> !timeline.metadata(write).isService()).toList();
    Optional<TimelineInstant> newest =
        writers.stream().findFirst().or(() -> newestFirst.stream().findFirst());
    Optional<CommitMetadata> source = newest.map(timeline::metadata);
    Predicate<InstantTime> supersedes =
        newest.map(write -> supersededBy(write, writers, timeline)).orElse(write -> false);
    Optional<ColumnIds> ids =
        SchemaHistory.of(table, timeline)
            .map(
                history ->
                    new ColumnIds(
                        newest.map(write -> history.at(write.time())).orElseGet(history::latest),
                        history));
    return source
        .flatMap(CommitMetadata::schema)
        .or(() -> table.properties().get("hoodie.table.create.schema"))
        .map(json -> parse(table, json).withDroppedColumns(table))
        .map(schema -> new TableSchema(schema.avro, schema.json, supersedes, ids))
        .orElseThrow(
            () ->
                new WindrowException(
                    "%s has no schema in any active commit. Write to it once with Hudi."
                        .formatted(table.location())));
  }

  /**
   * A writer cannot have known the columns of another that completed while it ran. If their schemas
   * differ, only the writes that had completed before it began are superseded.
   */
  private static Predicate<InstantTime> supersededBy(
      TimelineInstant newest, List<TimelineInstant> writers, Timeline timeline) {
    Predicate<TimelineInstant> overlaps = write -> write.completionOrder().isAfter(newest.time());
    Optional<String> schema = timeline.metadata(newest).schema();
    boolean isContested =
        writers.stream()
            .filter(overlaps)
            .anyMatch(write -> !timeline.metadata(write).schema().equals(schema));
    return time ->
        timeline.isCommitted(time)
            && !(isContested && timeline.write(time).filter(overlaps).isPresent());
  }

  /** This schema for a reader, which may safely skip an unknown column in any file. */
  public TableSchema forReading() {
    return new TableSchema(avro, json, write -> true, ids);
  }

  /**
   * Ignores {@code supersedes} and {@code ids}, which depend on the timeline that the schema was
   * read from.
   */
  @Override
  public boolean equals(Object other) {
    return other instanceof TableSchema that && avro.equals(that.avro) && json.equals(that.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  /** The other schema, or this one with its original text if the two are equal. */
  public TableSchema evolvedTo(Schema other) {
    return other.equals(avro) ? this : new TableSchema(other, other.toString(), supersedes, ids);
  }

  /**
   * A table that drops its partition columns may leave them out of its commits too. Hudi's readers
   * add them at the end, as text unless the table was created with their types.
   */
  private TableSchema withDroppedColumns(Table table) {
    TableProperties properties = table.properties();
    List<String> missing =
        properties.partitionFields().stream()
            .filter(name -> avro.getField(name) == null && !name.contains("."))
            .toList();
    if (missing.isEmpty()
        || !properties.isOn("hoodie.datasource.write.drop.partition.columns", false)) {
      return this;
    }
    Optional<Schema> created =
        properties.get("hoodie.table.create.schema").map(text -> parse(table, text).avro);
    List<Schema.Field> columns = new ArrayList<>(avro.getFields());
    Schema nullableText = SchemaBuilder.unionOf().nullType().and().stringType().endUnion();
    for (String name : missing) {
      columns.add(
          created
              .map(schema -> schema.getField(name))
              .orElseGet(
                  () ->
                      new Schema.Field(name, nullableText, null, Schema.Field.NULL_DEFAULT_VALUE)));
    }
    return new TableSchema(withColumns(avro, columns), json);
  }

  private static Schema withColumns(Schema like, List<Schema.Field> columns) {
    List<Schema.Field> copies =
        columns.stream().map(field -> new Schema.Field(field, field.schema())).toList();
    return Schema.createRecord(like.getName(), like.getDoc(), like.getNamespace(), false, copies);
  }

  /** The columns of an earlier commit, as a version of the same internal schema. */
  TableSchema asOf(Table table, String earlierJson, ColumnIds earlierIds) {
    TableSchema earlier = parse(table, earlierJson).withDroppedColumns(table);
    return new TableSchema(earlier.avro, earlier.json, supersedes, Optional.of(earlierIds));
  }

  private static TableSchema parse(Table table, String json) {
    try {
      Schema schema =
          new Schema.Parser(org.apache.avro.NameValidator.NO_VALIDATION)
              .setValidateDefaults(false)
              .parse(json);
      List<Schema.Field> columns =
          schema.getFields().stream()
              .filter(field -> !META_COLUMNS.contains(field.name()))
              .toList();
      if (columns.size() == schema.getFields().size()) {
        return new TableSchema(schema, json);
      }
      Schema bare = withColumns(schema, columns);
      return new TableSchema(bare, bare.toString());
    } catch (AvroRuntimeException malformed) {
      throw new WindrowException(
          "The schema of %s is not an Avro record: %s"
              .formatted(table.location(), malformed.getMessage()),
          malformed);
    }
  }
}
