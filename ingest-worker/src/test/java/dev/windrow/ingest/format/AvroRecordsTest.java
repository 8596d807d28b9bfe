package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.client.TableSpec;
import dev.windrow.table.TableVersion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroRecordsTest {
  private static final Schema FIRST =
      SchemaBuilder.record("order")
          .fields()
          .requiredString("id")
          .name("sizes")
          .type()
          .array()
          .items()
          .intType()
          .noDefault()
          .endRecord();
  private static final GenericRecord ORDER =
      new GenericRecordBuilder(FIRST).set("id", "a").set("sizes", List.of(1, 2)).build();

  @TempDir Path folder;
  private LocalRegistry registry;

  @BeforeEach
  void start() throws IOException {
    registry = new LocalRegistry();
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  private Sink sink(String... settings) {
    TestTable table = new TestTable(folder.resolve("t"), TableVersion.NINE, TableSpec.of(FIRST));
    for (int i = 0; i < settings.length; i += 2) {
      table.set("windrow.ingest." + settings[i], settings[i + 1]);
    }
    return new Sink(table, Map.of("windrow.ingest.format", "avro"));
  }

  private static List<ConsumerRecord<byte[], byte[]>> records(byte[]... values) {
    return Stream.of(values).map(value -> Sink.record(null, value)).toList();
  }

  @Test
  void aSchemaFileReadsWholeRecordsAndNoDamagedOnes() throws IOException {
    Path file = Files.writeString(folder.resolve("order.avsc"), "\ufeff" + FIRST + "\r\n");
    Sink sink = sink("schema.file", file.toString());
    byte[] good = LocalRegistry.plain(ORDER);
    byte[] hugeList = {2, 'a', -2, -1, -1, -1, 15, 0};
    byte[] notUtf8 = {2, -1, 0};

    assertThat(
            sink.commit(
                records(Arrays.copyOf(good, 3), Arrays.copyOf(good, 9), hugeList, notUtf8, good)))
        .containsExactly(
            "0 it is not Avro of the schema order: a record ends before its values do",
            "1 it is not Avro of the schema order: bytes are left after its last value",
            "2 it is not Avro of the schema order: a record ends before its values do",
            "3 it is not Avro of the schema order: a string is not UTF-8");
    assertThat(sink.rows("id", "sizes")).containsExactly("a [1, 2]");
  }

  @Test
  void eachSchemaIsFetchedOnceAndItsNewFieldsExtendTheTable() {
    Schema size = SchemaBuilder.enumeration("size").symbols("S", "L");
    Schema second =
        SchemaBuilder.record("order")
            .fields()
            .requiredString("id")
            .name("sizes")
            .type(FIRST.getField("sizes").schema())
            .noDefault()
            .name("box")
            .type(size)
            .noDefault()
            .endRecord();
    byte[] boxed =
        registry.framed(
            new GenericRecordBuilder(second)
                .set("id", "b")
                .set("sizes", List.of())
                .set("box", new GenericData.EnumSymbol(size, "L"))
                .build());
    ObjectNode referring =
        LocalRegistry.entry(second.toString().replace(size.toString(), "\"size\""));
    referring.putArray("references").addObject().put("subject", "box size").put("version", 3);
    registry.answers.put("/schemas/ids/1", referring.toString());
    registry.answers.put(
        "/subjects/box%20size/versions/3", LocalRegistry.entry(size.toString()).toString());
    Sink sink =
        sink(
            "registry.url",
            registry.url() + "/",
            "registry.user",
            "me",
            "registry.password",
            "secret");

    assertThat(sink.commit(records(registry.framed(ORDER), boxed, registry.framed(ORDER), boxed)))
        .isEmpty();

    assertThat(sink.rows("id", "box")).containsExactly("a null", "b L", "a null", "b L");
    assertThat(registry.requests).hasValue(3);
    assertThat(registry.authorization).isEqualTo("Basic bWU6c2VjcmV0");
  }

  @Test
  void aRegistryThatFailsMakesNoRecordBad() {
    Sink sink = sink("registry.url", registry.url());
    List<ConsumerRecord<byte[], byte[]>> records = records(registry.framed(ORDER));

    registry.failsWith = 503;
    assertThatThrownBy(() -> sink.decode(records)).isInstanceOf(TransientException.class);
    for (int status : List.of(401, 404)) {
      registry.failsWith = status;
      assertThatThrownBy(() -> sink.decode(records))
          .isExactlyInstanceOf(WindrowException.class)
          .hasMessageContaining("with " + status);
    }
    registry.failsWith = 0;
    assertThat(sink.commit(records)).isEmpty();
    assertThat(sink.rows("id")).containsExactly("a");

    registry.stalls = true;
    Sink hasty = new Sink(sink.table, Map.of("windrow.ingest.registry.timeout", "100ms"));
    assertThatThrownBy(() -> hasty.decode(records))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("within 100 ms");
  }

  @Test
  void aSchemaThatTheRegistryLacksIsWaitedForOnlyWhileTheRecordIsNew() {
    Sink sink = sink("registry.url", registry.url());
    byte[] unknown = LocalRegistry.framed(9, new byte[0]);
    registry.answers.put(
        "/schemas/ids/8", LocalRegistry.entry("").put("schemaType", "PROTOBUF").toString());

    assertThat(
            sink.commit(
                records(
                    unknown, unknown, LocalRegistry.framed(8, new byte[0]), "{}".getBytes(UTF_8))))
        .containsExactly(
            "0 schema 9: the registry does not have it",
            "1 schema 9: the registry does not have it",
            "2 schema 8: it is of type PROTOBUF, and only Avro is read",
            "3 it is not in the Confluent wire format, which begins with a zero byte and a schema's"
                + " id");
    assertThat(registry.requests).hasValue(2);

    assertThat(sink.commit(List.of(aged(Duration.ZERO, unknown))))
        .as("a stream of such records must not hold up the others")
        .containsExactly("0 schema 9: the registry does not have it");
    assertThat(registry.requests).hasValue(3);
    assertThat(
            sink.commit(
                List.of(aged(Duration.ofMillis(29_900), LocalRegistry.framed(7, new byte[0])))))
        .containsExactly("0 schema 7: the registry does not have it");

    registry.lagsFor = registry.requests.get() + 1;
    assertThat(sink.commit(List.of(aged(Duration.ZERO, registry.framed(ORDER))))).isEmpty();
    assertThat(sink.rows("id")).containsExactly("a");
  }

  private static ConsumerRecord<byte[], byte[]> aged(Duration age, byte[] value) {
    return new ConsumerRecord<>(
        "orders",
        0,
        0,
        Instant.now().minus(age).toEpochMilli(),
        TimestampType.CREATE_TIME,
        0,
        0,
        null,
        value,
        new RecordHeaders(),
        Optional.empty());
  }

  @Test
  void aTableMadeFromRecordsTakesALaterSchemaThatDropsFields() {
    Schema line =
        SchemaBuilder.record("line")
            .fields()
            .requiredInt("count")
            .requiredString("note")
            .endRecord();
    Schema shorter = SchemaBuilder.record("line").fields().requiredInt("count").endRecord();
    GenericRecord first =
        new GenericRecordBuilder(
                SchemaBuilder.record("order")
                    .fields()
                    .requiredString("buyer")
                    .name("lines")
                    .type(Schema.createArray(line))
                    .noDefault()
                    .endRecord())
            .set("buyer", "a")
            .set("lines", List.of())
            .build();
    GenericRecord later =
        new GenericRecordBuilder(
                SchemaBuilder.record("order")
                    .fields()
                    .name("lines")
                    .type(Schema.createArray(shorter))
                    .noDefault()
                    .endRecord())
            .set("lines", List.of(new GenericRecordBuilder(shorter).set("count", 2).build()))
            .build();
    Sink sink =
        Sink.like(
            folder,
            records(registry.framed(first)),
            Map.of("windrow.ingest.format", "avro", "windrow.ingest.registry.url", registry.url()));

    assertThat(sink.commit(records(registry.framed(first), registry.framed(later)))).isEmpty();
    assertThat(sink.rows("buyer", "lines"))
        .containsExactly("a []", "null [{\"count\": 2, \"note\": null}]");
  }

  @Test
  void avroWithoutItsSchemaIsRefused() {
    assertThatThrownBy(this::sink)
        .hasMessageContaining("Set windrow.ingest.schema.file or windrow.ingest.registry.url");
  }

  @Test
  void avrosLogicalTypesKeepTheirMeaningInASchemaOfConnect() {
    Schema edited =
        SchemaBuilder.record("order")
            .prop("connect.name", "order")
            .fields()
            .name("at")
            .type(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG)))
            .noDefault()
            .name("price")
            .type(LogicalTypes.decimal(5, 2).addToSchema(Schema.create(Schema.Type.BYTES)))
            .noDefault()
            .endRecord();
    List<ConsumerRecord<byte[], byte[]>> records =
        records(
            registry.framed(
                new GenericRecordBuilder(edited)
                    .set("at", 1500L)
                    .set("price", ByteBuffer.wrap(new byte[] {125}))
                    .build()));
    Sink sink =
        Sink.like(
            folder,
            records,
            Map.of("windrow.ingest.format", "avro", "windrow.ingest.registry.url", registry.url()));

    assertThat(sink.commit(records)).isEmpty();
    assertThat(sink.rows("at", "price")).containsExactly("1970-01-01T00:00:01.500Z 1.25");
  }
}
