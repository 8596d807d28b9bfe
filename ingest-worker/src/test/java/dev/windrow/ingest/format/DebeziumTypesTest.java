package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.testkit.ChangeEvents;
import dev.windrow.testkit.ChangeEvents.Connector;
import dev.windrow.testkit.ChangeEvents.Event;
import dev.windrow.testkit.TestTable;
import io.debezium.data.SpecialValueDecimal;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.jdbc.JdbcValueConverters.DecimalMode;
import io.debezium.time.IsoDate;
import io.debezium.time.MicroTime;
import io.debezium.time.MicroTimestamp;
import io.debezium.time.NanoTimestamp;
import io.debezium.time.ZonedTimestamp;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebeziumTypesTest {
  private static final Map<String, String> DEBEZIUM = Map.of("windrow.ingest.format", "debezium");
  private static final LocalDateTime TIME = LocalDateTime.parse("1969-07-20T20:17:40.123456");
  private static final BigDecimal AMOUNT = new BigDecimal("-1234.50");

  /** A source's column, with the type and the value that a new table gets for it. */
  private record Column(
      String name, SchemaBuilder schema, Object value, String type, String text) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column(
              "day",
              io.debezium.time.Date.builder(),
              io.debezium.time.Date.toEpochDay(TIME.toLocalDate(), null),
              "date",
              "1969-07-20"),
          new Column(
              "micros",
              MicroTimestamp.builder(),
              MicroTimestamp.toEpochMicros(TIME, null),
              "timestamp-micros",
              TIME + "Z"),
          new Column(
              "zoned",
              ZonedTimestamp.builder(),
              ZonedTimestamp.toIsoString(TIME.atOffset(ZoneOffset.ofHours(2)), null),
              "timestamp-micros",
              "1969-07-20T18:17:40.123456Z"),
          new Column(
              "nanos",
              NanoTimestamp.builder(),
              1_700_000_000_123_456_789L,
              "long",
              "1700000000123456789"),
          decimal(DecimalMode.PRECISE, "decimal(10,2)", "-1234.50"),
          decimal(DecimalMode.STRING, "string", "-1234.50"),
          decimal(DecimalMode.DOUBLE, "double", "-1234.5"),
          new Column(
              "loose",
              VariableScaleDecimal.builder(),
              VariableScaleDecimal.fromLogical(
                  VariableScaleDecimal.optionalSchema(), new BigDecimal("3.14159")),
              "string",
              "3.14159"),
          new Column(
              "days",
              SchemaBuilder.array(io.debezium.time.Date.schema()),
              List.of(1, 2),
              "array",
              "[1, 2]"),
          new Column(
              "store",
              SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA),
              Map.of("k", 1),
              "map",
              "{k=1}"),
          new Column("blob", SchemaBuilder.bytes(), new byte[] {1, 2, 3}, "bytes", "AQID"),
          new Column("doc", io.debezium.data.Json.builder(), "{\"a\":1}", "string", "{\"a\":1}"));

  /** Only the event's schema tells what these mean. */
  private static final List<Column> NAMED =
      List.of(
          new Column(
              "millis",
              io.debezium.time.Timestamp.builder(),
              io.debezium.time.Timestamp.toEpochMillis(TIME.withNano(0), null),
              "timestamp-micros",
              "1969-07-20T20:17:40Z"),
          new Column(
              "iso",
              IsoDate.builder(),
              IsoDate.toIsoString(TIME.toLocalDate(), null),
              "date",
              "1969-07-20"),
          new Column(
              "clock",
              MicroTime.builder(),
              MicroTime.toMicroOfDay(TIME.toLocalTime(), false),
              "string",
              "20:17:40.123456"),
          new Column(
              "span",
              MicroTime.builder(),
              MicroTime.toMicroOfDay(Duration.ofHours(-838), true),
              "string",
              "-838:00:00"));

  private static final List<Column> ALL = Stream.concat(COLUMNS.stream(), NAMED.stream()).toList();

  @TempDir Path folder;

  private static Column decimal(DecimalMode mode, String type, String text) {
    Object value = SpecialValueDecimal.fromLogical(new SpecialValueDecimal(AMOUNT), mode, "amount");
    return new Column(
        "as_" + mode.name().toLowerCase(Locale.ROOT),
        SpecialValueDecimal.builder(mode, 10, 2),
        value,
        type,
        text);
  }

  private static Event event(List<Column> columns) {
    ChangeEvents source =
        new ChangeEvents(
            Connector.POSTGRESQL,
            columns.stream()
                .collect(toMap(Column::name, column -> column.schema.optional().build())));
    Struct row = source.row(1);
    columns.forEach(column -> row.put(column.name, column.value));
    return source.create(row, 5);
  }

  private static List<ConsumerRecord<byte[], byte[]>> json(Event event, boolean hasSchema) {
    return List.of(
        Sink.record(
            ChangeEvents.json(event.key(), hasSchema),
            ChangeEvents.json(event.value(), hasSchema)));
  }

  private static void assertStored(Sink sink, List<Column> columns) {
    assertThat(sink.columns())
        .containsAll(columns.stream().map(column -> column.name + " " + column.type).toList());
    assertThat(sink.rows(columns.stream().map(Column::name).toArray(String[]::new)))
        .containsExactly(columns.stream().map(Column::text).collect(joining(" ")));
  }

  @Test
  void jsonWithSchemasAddsTypedColumns() {
    Sink sink = Sink.like(folder, json(event(List.of()), true), DEBEZIUM);
    assertThat(sink.commit(json(event(ALL), true))).isEmpty();
    assertStored(sink, ALL);
    assertThat(sink.rows("_change_operation_type", "_event_lsn", "_event_origin_ts_ms"))
        .containsExactly("c 5 1772366400000");
  }

  @Test
  void avroGivesTheSameTable() throws IOException {
    try (LocalRegistry registry = new LocalRegistry()) {
      Event event = event(ALL);
      List<ConsumerRecord<byte[], byte[]>> records =
          List.of(
              Sink.record(
                  registry.framed(ConnectAvro.of(event.key())),
                  registry.framed(ConnectAvro.of(event.value()))));
      Sink sink =
          Sink.like(
              folder,
              records,
              Map.of(
                  "windrow.ingest.format",
                  "debezium",
                  "windrow.ingest.registry.url",
                  registry.url()));
      assertThat(sink.commit(records)).isEmpty();
      assertStored(sink, ALL);
    }
  }

  @Test
  void jsonWithoutSchemasIsReadByTheTablesTypes() {
    Sink sink = Sink.like(folder, json(event(COLUMNS), true), DEBEZIUM);
    assertThat(sink.commit(json(event(COLUMNS), false))).isEmpty();
    assertStored(sink, COLUMNS);
  }

  @Test
  void aDecimalWithTwoReadingsNeedsTheConnectorsMode() {
    Sink sink = Sink.like(folder, json(event(COLUMNS), true), DEBEZIUM);
    List<ConsumerRecord<byte[], byte[]>> digits =
        json(
            event(List.of(new Column("as_precise", SchemaBuilder.string(), "1234", "", ""))),
            false);
    assertThat(sink.commit(digits))
        .singleElement()
        .asString()
        .contains("both as it stands and as Base64");

    for (Map.Entry<String, String> mode :
        Map.of("string", "1234.00", "precise", "-26588.24").entrySet()) {
      Sink told =
          new Sink(
              sink.table, Map.of("windrow.ingest.debezium.decimal.handling.mode", mode.getKey()));
      told.commit(digits);
      assertThat(told.rows("as_precise")).containsExactly(mode.getValue());
    }
  }

  @Test
  void noDamageToAnEventFailsACommit() throws IOException {
    Event event = event(ALL);
    Random random = new Random(Long.getLong("windrow.seed", 1));
    int count = Integer.getInteger("windrow.damages", 100);
    for (boolean hasSchema : List.of(true, false)) {
      String whole =
          new String(ChangeEvents.json(event(hasSchema ? ALL : COLUMNS).value(), hasSchema), UTF_8);
      List<MatchResult> tokens =
          Pattern.compile("\"[^\"]*\"|-?\\d+|null|false").matcher(whole).results().toList();
      List<String> others =
          List.of(
              "null",
              "[]",
              "{}",
              "[[1]]",
              "\"\"",
              "\"d\"",
              "\"u\"",
              "-1",
              "1e999",
              "1.5",
              "9223372036854775807");
      assertSurvived(
          Sink.like(folder.resolve("json-" + hasSchema), json(event, true), DEBEZIUM),
          count,
          () -> {
            MatchResult token = tokens.get(random.nextInt(tokens.size()));
            String other =
                random.nextBoolean()
                    ? others.get(random.nextInt(others.size()))
                    : tokens.get(random.nextInt(tokens.size())).group();
            return (whole.substring(0, token.start()) + other + whole.substring(token.end()))
                .getBytes(UTF_8);
          });
    }
    GenericRecord avro = ConnectAvro.of(event.value());
    Path file = Files.writeString(folder.resolve("event.avsc"), avro.getSchema().toString());
    TestTable table = Sink.like(folder.resolve("avro"), json(event, true), DEBEZIUM).table;
    assertSurvived(
        new Sink(table, Map.of("windrow.ingest.schema.file", file.toString())),
        count,
        () -> {
          byte[] bytes = LocalRegistry.plain(avro);
          // The last bytes have the operation, of which a truncate would stop the stream.
          bytes[random.nextInt(bytes.length - 32)] = (byte) random.nextInt();
          return bytes;
        });
  }

  private static void assertSurvived(Sink sink, int count, Supplier<byte[]> damaged) {
    assertThat(
            sink.commit(
                Stream.generate(() -> Sink.record(null, damaged.get())).limit(count).toList()))
        .hasSizeBetween(1, count - 1);
    assertThat(sink.rows("id")).isNotEmpty();
  }
}
