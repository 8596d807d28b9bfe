package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.TemporalValues;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestTable;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableVersion;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Progress;
import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.TestTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A real table, with a decoder whose rows are committed to it as a worker commits them. */
final class Sink {
  final TestTable table;
  private final IngestMode mode;
  private RecordDecoder decoder;

  Sink(TestTable table, Map<String, String> settings) {
    this(
        table,
        settings,
        table.open().properties().keyFields().isEmpty() ? IngestMode.APPEND : IngestMode.UPSERT);
  }

  Sink(TestTable table, Map<String, String> settings, IngestMode mode) {
    settings.forEach(table::set);
    this.table = table;
    this.mode = mode;
    restart();
  }

  /** Makes the table that these records ask for, and commits none of them. */
  static Sink like(
      Path folder, List<ConsumerRecord<byte[], byte[]>> records, Map<String, String> settings) {
    return new Sink(
        new TestTable(
            folder, TableVersion.NINE, TopicSchema.specOf(records, Settings.of(settings))),
        settings);
  }

  static ConsumerRecord<byte[], byte[]> record(byte[] key, byte[] value) {
    return new ConsumerRecord<>("orders", 0, 0, key, value);
  }

  /** Takes JSON with single quotes. A null is a tombstone. */
  static List<ConsumerRecord<byte[], byte[]>> json(String... values) {
    return Stream.of(values)
        .map(value -> record(null, value == null ? null : value.replace('\'', '"').getBytes(UTF_8)))
        .toList();
  }

  void restart() {
    decoder =
        RecordDecoder.open(table.open(), TableSchema.current(table.open(), table.timeline()), mode);
  }

  Decoded decode(List<ConsumerRecord<byte[], byte[]>> records) {
    return decoder.decode(records);
  }

  /** Commits records, and returns the place and the cause of each bad one. */
  List<String> commit(List<ConsumerRecord<byte[], byte[]>> records) {
    return commit(decode(records));
  }

  List<String> commit(Decoded decoded) {
    List<String> bad = new ArrayList<>();
    decoded.bad().forEach(record -> bad.add(record.index() + " " + record.cause()));
    IngestTable target =
        new IngestTable(table.tables(), table.location(), TestTable.NO_SERVICES, "orders", mode);
    long from = target.position().offsets().getOrDefault(0, 0L);
    try (IngestWrite write = target.begin(decoded.schema(), Map.of(0, from))) {
      for (DecodedRows rows : decoded.batches()) {
        write
            .add(rows.input())
            .forEach(row -> bad.add(rows.recordOf(row.row()) + " " + row.cause()));
      }
      decoder.beforeCommit();
      OffsetRange range =
          new OffsetRange(0, from == 0 ? OptionalLong.empty() : OptionalLong.of(from), from + 1);
      write.commit(
          new Progress("id", List.of(range), 1, 0, Duration.ZERO, Optional.empty(), List.of()));
    }
    return bad;
  }

  /** Returns each row as these columns' values with spaces between. */
  List<String> rows(String... columns) {
    List<String> rows = new ArrayList<>();
    table.forEachRow(
        row -> rows.add(Stream.of(columns).map(name -> text(row, name)).collect(joining(" "))));
    return rows;
  }

  /** Returns each column as its name and type. */
  List<String> columns() {
    return TableSchema.current(table.open(), table.timeline()).avro().getFields().stream()
        .map(field -> field.name() + " " + AvroTypes.describe(field.schema()))
        .toList();
  }

  private static String text(GenericRecord row, String column) {
    Schema type = AvroTypes.withoutNull(row.getSchema().getField(column).schema());
    Object value = row.get(column);
    if (value instanceof GenericFixed fixed
        && type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return new BigDecimal(new BigInteger(fixed.bytes()), decimal.getScale()).toPlainString();
    }
    if (value instanceof Number count && type.getLogicalType() != null) {
      return TemporalValues.meaning(AvroTypes.label(type), count.longValue()).toString();
    }
    return value instanceof ByteBuffer ? Datum.textOf(value) : String.valueOf(value);
  }
}
