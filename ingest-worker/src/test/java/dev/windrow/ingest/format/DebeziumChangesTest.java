package dev.windrow.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.TableSpec;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.settings.ClientSettings.TableType;
import dev.windrow.client.write.IngestMode;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.ChangeEvents;
import dev.windrow.testkit.ChangeEvents.Connector;
import dev.windrow.testkit.ChangeEvents.Event;
import dev.windrow.testkit.ChangeHistory;
import dev.windrow.testkit.TestTable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebeziumChangesTest {
  private static final Map<String, String> DEBEZIUM = Map.of("windrow.ingest.format", "debezium");
  private static final String UNAVAILABLE = "__debezium_unavailable_value";
  private static final ChangeEvents SOURCE =
      new ChangeEvents(
          Connector.POSTGRESQL,
          Map.of(
              "city",
              Schema.OPTIONAL_STRING_SCHEMA,
              "tags",
              SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build()));

  @TempDir Path folder;

  private static List<ConsumerRecord<byte[], byte[]>> records(
      List<Event> events, boolean hasSchema) {
    return events.stream()
        .map(
            event ->
                Sink.record(
                    ChangeEvents.json(event.key(), hasSchema),
                    ChangeEvents.json(event.value(), hasSchema)))
        .toList();
  }

  private static List<ConsumerRecord<byte[], byte[]>> records(Event... events) {
    return records(List.of(events), true);
  }

  private static Struct in(long id, String city) {
    return SOURCE.row(id).put("city", city);
  }

  private TestTable table(UnaryOperator<TableSpec> change) {
    TableSpec spec =
        TopicSchema.specOf(records(SOURCE.create(in(1, "Oslo"), 1)), Settings.of(DEBEZIUM));
    return new TestTable(folder, TableVersion.NINE, change.apply(spec));
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL,COPY_ON_WRITE,SIX", "MYSQL,MERGE_ON_READ,NINE"})
  void lateAndRepeatedChangesEndEqualToTheSource(
      Connector connector, TableType type, TableVersion version) {
    follow(folder, connector, type, version, 1);
  }

  @Test
  @Tag("thorough")
  void theyDoSoOnEveryKindOfTable() {
    SoftAssertions.assertSoftly(
        softly -> {
          for (Connector connector : Connector.values()) {
            for (TableType type : TableType.values()) {
              for (TableVersion version : TableVersion.values()) {
                if (connector == Connector.POSTGRESQL
                    && type == TableType.MERGE_ON_READ
                    && version == TableVersion.SIX) {
                  continue; // It refuses unavailable values.
                }
                String name = connector + "-" + type + "-" + version;
                softly
                    .assertThatCode(
                        () ->
                            LongStream.range(0, 3)
                                .forEach(
                                    seed ->
                                        follow(
                                            folder.resolve(name + seed),
                                            connector,
                                            type,
                                            version,
                                            seed)))
                    .as(name)
                    .doesNotThrowAnyException();
              }
            }
          }
        });
  }

  private static void follow(
      Path root, Connector connector, TableType type, TableVersion version, long seed) {
    ChangeHistory history = ChangeHistory.of(connector, seed, 300);
    List<Event> events = history.events();
    TableSpec spec = TopicSchema.specOf(records(events.get(0)), Settings.of(DEBEZIUM));
    Sink sink = new Sink(new TestTable(root, version, spec, type), DEBEZIUM);
    for (int from = 0; from < events.size(); from += 50) {
      assertThat(
              sink.commit(
                  records(
                      events.subList(from, Math.min(from + 50, events.size())), from % 100 == 0)))
          .isEmpty();
      sink.restart();
    }
    assertThat(sink.rows("id", "amount", "note"))
        .containsExactlyInAnyOrderElementsOf(history.rows());
  }

  @Test
  void anotherWorkersDeleteHasAnOlderUpdateReadAgain() {
    Sink one = new Sink(table(spec -> spec), DEBEZIUM);
    Sink other = new Sink(one.table, DEBEZIUM);
    List<ConsumerRecord<byte[], byte[]>> late = records(SOURCE.update(null, in(1, "Oslo"), 5));
    Decoded uncommitted = one.decode(late);
    other.commit(records(SOURCE.delete(SOURCE.row(1), 7)));

    assertThatThrownBy(() -> one.commit(uncommitted)).isInstanceOf(WriteConflictException.class);
    one.restart();
    assertThat(one.decode(late).skipped()).isOne();
  }

  @Test
  void aRowMovesBetweenPartitionsAndADeleteMustNameItsOwn() {
    Sink sink = new Sink(table(spec -> spec.partitionBy("city")), DEBEZIUM);
    sink.commit(records(SOURCE.create(in(1, "Oslo"), 1), SOURCE.create(in(2, "Oslo"), 2)));
    Event keyOnly = SOURCE.delete(SOURCE.row(2), 6);

    assertThat(sink.commit(records(SOURCE.update(in(1, "Oslo"), in(1, "Rome"), 5), keyOnly)))
        .singleElement()
        .asString()
        .startsWith("1 it is a delete with only a key, and the table needs city");
    sink.commit(records(SOURCE.update(in(1, "Oslo"), in(1, "Oslo"), 3)));
    assertThat(sink.rows("id", "city")).containsExactlyInAnyOrder("1 Rome", "2 Oslo");

    assertThat(new Sink(sink.table, DEBEZIUM, IngestMode.GLOBAL_UPSERT).commit(records(keyOnly)))
        .isEmpty();
    assertThat(sink.rows("id", "city")).containsExactly("1 Rome");
  }

  @Test
  void aColumnsDefaultInADeleteIsNotTakenForTheRowsPartition() {
    ChangeEvents source =
        new ChangeEvents(
            Connector.POSTGRESQL,
            Map.of("state", SchemaBuilder.string().defaultValue("new").build()));
    List<ConsumerRecord<byte[], byte[]>> paid =
        records(source.create(source.row(1).put("state", "paid"), 1));
    Sink sink =
        new Sink(
            new TestTable(
                folder,
                TableVersion.NINE,
                TopicSchema.specOf(paid, Settings.of(DEBEZIUM)).partitionBy("state")),
            DEBEZIUM);
    sink.commit(paid);

    assertThat(sink.commit(records(source.delete(source.row(1).put("state", "new"), 2))))
        .singleElement()
        .asString()
        .startsWith("0 it is a delete with only a key, and the table needs state");
    assertThat(sink.commit(records(source.delete(source.row(1).put("state", "paid"), 2))))
        .isEmpty();
    assertThat(sink.rows("id")).isEmpty();
  }

  @Test
  void aColumnsDefaultIsKnownInAvroToo() {
    org.apache.avro.Schema row =
        org.apache.avro.SchemaBuilder.record("row")
            .fields()
            .name("state")
            .type()
            .stringBuilder()
            .prop("connect.default", "new")
            .endString()
            .noDefault()
            .name("price")
            .type()
            .bytesBuilder()
            .prop("connect.default", "\u00ff")
            .endBytes()
            .noDefault()
            .requiredLong("id")
            .endRecord();
    GenericRecord before =
        new GenericRecordBuilder(row)
            .set("state", "new")
            .set("price", ByteBuffer.wrap(new byte[] {-1}))
            .set("id", 1L)
            .build();

    Datum logged = new Datum(before, ConnectType.ofAvro(row)).withoutDefaults();

    assertThat(ConnectValues.fieldsOf(logged.value()).values()).containsExactly(null, null, 1L);
  }

  @Test
  void anUnavailableValueIsNeverStoredInPlaceOfTheRealOne() {
    Sink sink = new Sink(table(spec -> spec), DEBEZIUM);
    sink.commit(records(SOURCE.create(in(1, "Oslo"), 1), SOURCE.create(in(2, "Rome"), 2)));
    Struct before = in(2, "Rome").put("tags", List.of("long"));
    Struct after = in(2, "Rome").put("tags", List.of(UNAVAILABLE));

    assertThat(
            sink.commit(
                records(
                    SOURCE.update(null, in(1, UNAVAILABLE), 3),
                    SOURCE.update(before, after, 4),
                    SOURCE.update(null, after, 5))))
        .singleElement()
        .asString()
        .startsWith("2 column tags: Debezium left out its unchanged value");
    assertThat(sink.rows("city", "tags", "_event_lsn"))
        .containsExactlyInAnyOrder("Oslo null 3", "Rome [long] 4");
  }

  @Test
  void aTruncateStopsTheStreamUntilItIsSkipped() {
    Sink sink = new Sink(table(spec -> spec), DEBEZIUM);
    assertThatThrownBy(() -> sink.decode(records(SOURCE.truncate(9))))
        .isExactlyInstanceOf(WindrowException.class)
        .hasMessageContainingAll("_event_lsn < 9", "windrow.ingest.debezium.truncates=skip");
    Sink told = new Sink(sink.table, Map.of("windrow.ingest.debezium.truncates", "skip"));
    assertThat(told.decode(records(SOURCE.truncate(9))).skipped()).isOne();
  }

  @Test
  void aTableWithoutAKeyGetsEveryChangeAndOneThatCannotDeleteIsRefused() {
    org.apache.avro.Schema log =
        org.apache.avro.SchemaBuilder.record("log")
            .fields()
            .requiredLong("id")
            .optionalString("_change_operation_type")
            .endRecord();
    Sink sink =
        new Sink(
            new TestTable(folder.resolve("log"), TableVersion.NINE, TableSpec.of(log)), DEBEZIUM);
    sink.commit(records(SOURCE.create(in(1, "Oslo"), 1), SOURCE.delete(in(1, "Oslo"), 2)));
    assertThat(sink.rows("id", "city", "_change_operation_type"))
        .containsExactly("1 Oslo c", "1 Oslo d");
    assertThat(sink.commit(Sink.json("{'id':1}")))
        .singleElement()
        .asString()
        .contains("no Debezium change event");

    TestTable keyed =
        new TestTable(folder.resolve("keyed"), TableVersion.NINE, TableSpec.of(log, "id"));
    assertThatThrownBy(() -> new Sink(keyed, DEBEZIUM))
        .hasMessageContaining("cannot take Debezium's deletes");
    assertThatThrownBy(() -> new Sink(keyed, DEBEZIUM, IngestMode.APPEND))
        .hasMessageContaining("would double its rows");
  }

  @Test
  void aTableOrderedByASourceColumnNeedsItInEachDelete() {
    org.apache.avro.Schema own =
        org.apache.avro.SchemaBuilder.record("own")
            .fields()
            .requiredLong("id")
            .requiredString("city")
            .requiredBoolean("_hoodie_is_deleted")
            .name("tags")
            .type()
            .array()
            .items()
            .stringType()
            .noDefault()
            .endRecord();
    Sink sink =
        new Sink(
            new TestTable(folder, TableVersion.NINE, TableSpec.of(own, "id").orderBy("city")),
            DEBEZIUM);
    sink.commit(records(SOURCE.create(in(1, "Oslo").put("tags", List.of("a")), 1)));

    assertThat(sink.commit(records(SOURCE.delete(in(1, ""), 2))))
        .singleElement()
        .asString()
        .contains("needs city to rank it");
    assertThat(sink.rows("id")).containsExactly("1");
    assertThat(sink.commit(records(SOURCE.delete(in(1, "Oslo"), 2)))).isEmpty();
    assertThat(sink.rows("id")).isEmpty();
  }
}
