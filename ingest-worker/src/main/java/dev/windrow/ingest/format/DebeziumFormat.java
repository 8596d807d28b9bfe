package dev.windrow.ingest.format;

import dev.windrow.client.index.IndexScope;
import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.RowBuilder;
import dev.windrow.client.input.SourceRow;
import dev.windrow.client.key.Derivation;
import dev.windrow.client.write.IngestMode;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Debezium's change events. A table with a key follows the source's rows, and a table without one
 * gets a row for each change.
 */
final class DebeziumFormat implements RecordFormat {
  /** An update that moves a row to another partition is a delete and a row. */
  static final int MAX_ROWS_OF_RECORD = 2;

  static final String IS_DELETED = "_hoodie_is_deleted";

  private static final Logger LOG = LoggerFactory.getLogger(DebeziumFormat.class);

  private final Encoding encoding;
  private final Settings settings;
  private final DebeziumImages images;
  private final DeletedKeys deleted;
  private final List<String> keys;
  private final List<String> ordering;

  /** The columns, beside the key, that a delete needs to find its row. */
  private final List<String> partitions;

  /** The columns that a delete keeps of the row. */
  private final Set<String> identifying = new HashSet<>();

  DebeziumFormat(Table table, Schema schema, IngestMode mode, Encoding encoding) {
    TableProperties properties = table.properties();
    this.encoding = encoding;
    this.settings = table.settings();
    this.keys = topLevel(properties.keyFields());
    this.ordering = topLevel(properties.orderingFields());
    List<String> partitionSources = topLevel(Derivation.partitionSourcesOf(table));
    this.partitions =
        keys.isEmpty() || mode == IngestMode.GLOBAL_UPSERT || IndexScope.isGlobal(table)
            ? List.of()
            : partitionSources.stream().filter(name -> !keys.contains(name)).toList();
    Stream.of(keys, partitionSources, ordering).forEach(identifying::addAll);
    this.images = new DebeziumImages(table);
    this.deleted =
        new DeletedKeys(table.storage(), settings.get(FormatSettings.REMEMBERED_DELETES));
    if (!keys.isEmpty()) {
      requireUpserts(table, schema, mode);
    }
  }

  private static void requireUpserts(Table table, Schema schema, IngestMode mode) {
    if (mode == IngestMode.APPEND) {
      throw new WindrowException(
          "%s has a key, and appending Debezium's changes would double its rows. Upsert them, or append to a table without a key."
              .formatted(table.location()));
    }
    boolean hasMarker =
        MergeRules.deleteMarkerOf(table)
            .filter(
                marker -> marker.field().equals(SourcePosition.OPERATION) && marker.matches("d"))
            .isPresent();
    Schema.Field flag = schema.getField(IS_DELETED);
    boolean hasFlag =
        flag != null && AvroTypes.withoutNull(flag.schema()).getType() == Schema.Type.BOOLEAN;
    if (!hasMarker && !hasFlag) {
      throw new WindrowException(
          "%s cannot take Debezium's deletes: it has neither a boolean column %s nor one of Hudi's Debezium payloads. Add that column, or let ingest --create make the table."
              .formatted(table.location(), IS_DELETED));
    }
  }

  @Override
  public void add(
      ConsumerRecord<byte[], byte[]> record,
      RowBuilder rows,
      List<ConsumerRecord<byte[], byte[]>> neighbours) {
    Datum envelope = encoding.read(record.value(), record);
    String operation = envelope.isNull() ? "m" : envelope.field("op").text().orElse("");
    Supplier<List<SourceRow>> samples =
        () -> encoding.sample(neighbours, change -> change.field("after"));
    switch (operation) {
      case "c", "r", "u" -> upsert(envelope, operation, rows, samples);
      case "d" -> delete(envelope, record, rows, samples);
      case "t" -> truncate(new SourcePosition(envelope), record);
      case "m" -> {} // A message of the log, or a tombstone in Connect's envelope, changes no row.
      default ->
          throw new BadRowException(
              "it is no Debezium change event, whose op is c, r, u, d, t or m. Flattened events are"
                  + " plain json or avro");
    }
  }

  @Override
  public void beforeCommit() {
    deleted.save();
  }

  private void upsert(
      Datum envelope, String operation, RowBuilder rows, Supplier<List<SourceRow>> samples) {
    SourcePosition position = new SourcePosition(envelope);
    if (envelope.field("after").isNull()) {
      throw new BadRowException("it is a change without a row after it");
    }
    RowImage row = images.after(envelope, rows);
    if (keys.isEmpty()) {
      rows.add(row.described(position, operation, false), samples);
      return;
    }
    boolean hasMoved = false;
    if (!partitions.isEmpty() && !envelope.field("before").isNull()) {
      RowImage old = images.read(envelope.field("before"), rows);
      hasMoved = !old.hasOnly(keys) && !old.textOf(partitions).equals(row.textOf(partitions));
      if (hasMoved) {
        rows.add(old.reducedTo(identifying).described(position, "d", true), List::of);
      }
    }
    String key = row.textOf(keys);
    if (deleted.admits(key, position.number())) {
      rows.add(row.described(position, operation, false), samples);
    }
    if (hasMoved) {
      deleted.add(key, position.number());
    }
  }

  private void delete(
      Datum envelope,
      ConsumerRecord<byte[], byte[]> record,
      RowBuilder rows,
      Supplier<List<SourceRow>> samples) {
    SourcePosition position = new SourcePosition(envelope);
    Datum before = envelope.field("before");
    if (before.isNull() && record.key() != null) {
      before = encoding.read(record.key(), record);
    }
    if (before.isNull()) {
      throw new BadRowException("it is a delete with neither a row before it nor a key");
    }
    RowImage old = images.read(before, rows);
    if (keys.isEmpty()) {
      rows.add(old.described(position, "d", false), samples);
      return;
    }
    // In place of a value that Postgres did not log, Debezium sends the column's default.
    RowImage logged = position.isPostgres() ? images.read(before.withoutDefaults(), rows) : old;
    if (!partitions.isEmpty() && logged.hasOnly(keys)) {
      throw new BadRowException(
          "it is a delete with only a key, and the table needs %s to find the row. Use global-upsert, or give the source table REPLICA IDENTITY FULL"
              .formatted(String.join(", ", partitions)));
    }
    // The zero that Debezium puts in such a column would lose to the stored row.
    if (ordering.stream().anyMatch(name -> position.valueOf(name) == null)
        && logged.hasOnly(keys)) {
      throw new BadRowException(
          "it is a delete with only a key, and the table needs %s to rank it. Give the source table REPLICA IDENTITY FULL"
              .formatted(String.join(", ", ordering)));
    }
    rows.add(old.reducedTo(identifying).described(position, "d", true), List::of);
    deleted.add(old.textOf(keys), position.number());
  }

  private void truncate(SourcePosition position, ConsumerRecord<byte[], byte[]> record) {
    String event =
        "The source table was truncated (%s-%d, offset %d). Rows with %s < %d are gone from the source"
            .formatted(
                record.topic(),
                record.partition(),
                record.offset(),
                position.orderingColumn(),
                position.number());
    if (settings.get(FormatSettings.TRUNCATES) == FormatSettings.Truncates.STOP) {
      throw new WindrowException(
          "%s. Go on with %s=skip, and then delete those rows or keep them."
              .formatted(event, FormatSettings.TRUNCATES.key()));
    }
    LOG.warn("{}, and stay in the table.", event);
  }

  private static List<String> topLevel(List<String> paths) {
    return paths.stream().map(path -> path.replaceFirst("\\..*", "")).distinct().toList();
  }
}
