package dev.windrow.ingest.format;

import static dev.windrow.ingest.format.Sink.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.TableSpec;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.ChangeEvents;
import dev.windrow.testkit.TestTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonRecordsTest {
  private static final Schema ORDER =
      SchemaBuilder.record("order")
          .fields()
          .requiredString("id")
          .optionalInt("count")
          .name("tags")
          .type()
          .optional()
          .array()
          .items()
          .stringType()
          .endRecord();

  @TempDir Path folder;

  private Sink sink(Map<String, String> settings) {
    return new Sink(new TestTable(folder, TableVersion.NINE, TableSpec.of(ORDER, "id")), settings);
  }

  @Test
  void eachBadRecordIsNamedWithItsCauseAndLeavesTheOthersWhole() {
    Sink sink = sink(Map.of());

    List<String> bad =
        sink.commit(
            json(
                "{'id':'a','tags':['x','y'],'count':1}",
                "{'id':'b','tags':['half'],'count':'many'}",
                "{'id':'c','tags':['half',",
                "{'count':2}",
                "[1]",
                "",
                "{'id':'d'} {'id':'e'}",
                "{'id':'f','id':'g'}",
                "{'id':'h','count':1e30}",
                "{'id':'i','deep':" + "[".repeat(50) + "]".repeat(50) + "}",
                "{'id':'\\ud800'}",
                "{'id':''}",
                "{'id':'" + "x".repeat(16 << 20) + "'}",
                null,
                "\ufeff{'ID':'é😀','tags':[],'unknown':null}\r\n"));

    assertThat(sink.rows("id", "count", "tags"))
        .containsExactlyInAnyOrder("a 1 [x, y]", "é😀 null []");
    assertThat(bad)
        .zipSatisfy(
            List.of(
                "1 column count: 'many' is not a number",
                "2 malformed JSON: Unexpected end-of-input",
                "3 column id: it is missing",
                "4 it is no row",
                "5 it is empty",
                "6 it has more than one JSON value",
                "7 column id: the row names this column twice",
                "8 column count: '1e30' does not fit",
                "9 malformed JSON: Document nesting depth (41) exceeds",
                "10 column id: '\ud800' holds half of a surrogate pair",
                "12 it has 16777225 bytes, and the limit is 16777216",
                "11 column id: the key is missing"),
            (found, start) -> assertThat(found).startsWith(start));
    assertThat(sink.columns()).containsExactly("id string", "count int", "tags array");
  }

  @Test
  void newFieldsOfGoodRecordsExtendTheSchemaWithTypesThatSuitTheirNeighbours() {
    Sink sink = sink(Map.of());
    sink.commit(json("{'id':'old'}"));

    List<String> bad =
        sink.commit(
            json(
                "{'id':'a'}",
                "{'id':null,'stray':1}",
                "{'id':'b','price':10,'Ship To':{'zip':'007'}}",
                "{'id':'c','count':'many','junk':1}",
                "{'id':'d','price':10.5,'count':3000000000}"));

    assertThat(bad).hasSize(2);
    assertThat(sink.columns())
        .containsExactly("id string", "count long", "tags array", "price double", "Ship_To record");
    assertThat(sink.rows("id", "count", "price", "Ship_To"))
        .containsExactlyInAnyOrder(
            "old null null null",
            "a null null null",
            "b null 10.0 {\"zip\": \"007\"}",
            "d 3000000000 10.5 null");
  }

  @Test
  void aFieldThatMayNotBeAddedMakesItsRecordBad() {
    Sink sink = sink(Map.of("windrow.ingest.max.columns", "4"));
    assertThat(sink.commit(json("{'id':'a','x':1}", "{'id':'b','y':1}")))
        .containsExactly("1 its new fields would take the table past the limit of 4 columns");

    Sink fixed = new Sink(sink.table, Map.of("windrow.input.schema.evolution", "false"));
    assertThat(fixed.commit(json("{'id':'c','z':1}")))
        .containsExactly("0 column z: '1' has no place, as the table has no such column");
  }

  @Test
  void connectsEnvelopeGivesTheTypesAndIsNotStored() {
    Struct row =
        new Struct(
                org.apache.kafka.connect.data.SchemaBuilder.struct()
                    .field("small", org.apache.kafka.connect.data.Schema.INT16_SCHEMA)
                    .field("day", org.apache.kafka.connect.data.Date.SCHEMA)
                    .field("price", org.apache.kafka.connect.data.Decimal.schema(2)))
            .put("small", (short) 7)
            .put("day", java.util.Date.from(Instant.parse("2024-01-31T00:00:00Z")))
            .put("price", new BigDecimal("12.50"));
    byte[] numeric =
        ChangeEvents.converter(Map.of("decimal.format", "NUMERIC"))
            .fromConnectData("t", row.schema(), row);
    List<ConsumerRecord<byte[], byte[]>> records =
        List.of(Sink.record(null, ChangeEvents.json(row, true)), Sink.record(null, numeric));
    Sink sink = Sink.like(folder, records, Map.of());

    assertThat(sink.commit(records)).isEmpty();
    assertThat(sink.decode(json("{'schema':null,'payload':null}")).skipped()).isOne();
    assertThat(sink.columns()).containsExactly("small int", "day date", "price decimal(38,2)");
    assertThat(sink.rows("small", "day", "price"))
        .containsExactly("7 2024-01-31 12.50", "7 2024-01-31 12.50");
  }

  @Test
  void rowsKeepTheirRecordsAcrossBatches() {
    String[] values = new String[30];
    Arrays.setAll(
        values,
        i -> i % 7 == 3 ? "bad" : "{'id':'%d','tags':['%s']}".formatted(i, "x".repeat(500_000)));

    Decoded decoded = sink(Map.of()).decode(json(values));

    assertThat(decoded.batches()).hasSize(2);
    assertThat(decoded.batches().stream().mapToInt(rows -> rows.input().rows().rows()).sum())
        .isEqualTo(26);
    for (DecodedRows rows : decoded.batches()) {
      RowBatch batch = rows.input().rows();
      for (int row : batch.everyRow()) {
        assertThat(batch.indexed(MetaColumns.NAMES.size()).text(row))
            .isEqualTo("" + rows.recordOf(row));
      }
    }
  }
}
