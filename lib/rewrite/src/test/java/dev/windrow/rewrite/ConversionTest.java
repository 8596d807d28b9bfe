package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.decimal;
import static dev.windrow.rewrite.Workbench.listOf;
import static dev.windrow.rewrite.Workbench.nullable;
import static dev.windrow.rewrite.Workbench.record;
import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.WindrowException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
  private static final String MICROS = "{'type':'long','logicalType':'timestamp-micros'}";

  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
  }

  @Test
  void decimalsOfEveryEncodingGetTheDeclaredWidth() {
    bench.addRow("required int32 d (DECIMAL(5,2));", row -> row.add("d", -99_999));
    bench.addRow("required int64 d (DECIMAL(11,2));", row -> row.add("d", 99_999_999_999L));
    bench.addRow(
        "required binary d (DECIMAL(9,1));",
        row -> row.add("d", Binary.fromConstantByteArray(new byte[] {-1})));
    bench.addRow(
        "required fixed_len_byte_array(2) d (DECIMAL(4,2));",
        row -> row.add("d", Binary.fromConstantByteArray(new byte[] {1, 0})));

    Path file = bench.rewriteToOne(table("d", decimal(20, 2, 10)));

    assertThat(Judge.rows(file))
        .extracting(row -> row.get("d").toString())
        .containsExactly("-999.99", "999999999.99", "-0.10", "2.56");
    assertThat(Judge.footer(file).getFileMetaData().getSchema().getType("d").toString())
        .isEqualTo("required fixed_len_byte_array(10) d (DECIMAL(20,2))");
  }

  @Test
  void aDecimalThatWouldLoseADigitIsRefused() {
    bench.addRow("required int32 d (DECIMAL(5,3));", row -> row.add("d", 1001));

    assertRefused(table("d", decimal(5, 2, 3)), "column d of", "1.001");
  }

  @Test
  void int96AndInt64TimestampsMeetAsMicroseconds() {
    long day = LocalDate.of(1500, 1, 1).toEpochDay();
    bench.addRow(
        "required int96 t;", row -> row.add("t", new NanoTime((int) day + 2_440_588, 7000)));
    bench.addRow("required int64 t (TIMESTAMP(MICROS,true));", row -> row.add("t", -5L));

    assertThat(bench.rewritten(table("t", MICROS), "t"))
        .containsExactly(day * 86_400_000_000L + 7, -5L);
  }

  @Test
  void nanosecondsAreNotRoundedAway() {
    bench.addRow("required int96 t;", row -> row.add("t", new NanoTime(2_440_588, 7001)));

    assertRefused(table("t", MICROS), "column t of", "7001 ns");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "timestamp-millis|MILLIS,true",
        "timestamp-micros|MICROS,true",
        "local-timestamp-millis|MILLIS,false",
        "local-timestamp-micros|MICROS,false"
      })
  void timestampsKeepTheirNumbersAndLabels(String avro, String parquet) {
    String field = "required int64 t (TIMESTAMP(%s))".formatted(parquet);
    bench.addRows(field + ";", 2, (row, i) -> row.add("t", 1_700_000_000_123L * (1 - 2 * i)));

    Path file = bench.rewriteToOne(table("t", "{'type':'long','logicalType':'" + avro + "'}"), "t");

    assertThat(Judge.rows(file))
        .extracting(row -> row.get("t"))
        .containsExactly(-1_700_000_000_123L, 1_700_000_000_123L);
    assertThat(Judge.footer(file).getFileMetaData().getSchema().getType("t")).hasToString(field);
  }

  @Test
  void aTimestampOfAnotherUnitIsRefusedRatherThanRescaled() {
    bench.addRow("required int64 t (TIMESTAMP(MILLIS,true));", row -> row.add("t", 1L));

    assertRefused(table("t", MICROS), "column t", "MILLIS", "MICROS");
  }

  @Test
  void onlyAncientDatesInSparksLegacyCalendarAreRefused() {
    Schema table = table("d", "{'type':'int','logicalType':'date'}");
    bench.writerOptions =
        options ->
            options.withExtraMetaData(
                Map.of("org.apache.spark.version", "3.5.1", "org.apache.spark.legacyDateTime", ""));
    bench.addRow("required int32 d (DATE);", row -> row.add("d", -100));
    assertThat(bench.rewritten(table, "d")).containsExactly(-100);

    bench.addRow("required int32 d (DATE);", row -> row.add("d", -200_000));
    assertThatThrownBy(() -> bench.rewrite(table))
        .hasMessageContainingAll("in-1.parquet", "legacy calendar");
  }

  @Test
  void sparksMarkOfTheModernCalendarIsHandedOn() {
    bench.writerOptions =
        options -> options.withExtraMetaData(Map.of("org.apache.spark.version", "3.5.1"));
    bench.addRow("required int32 n;", row -> row.add("n", 1));

    assertThat(Judge.footerEntries(bench.rewriteToOne(table("n", "'int'"))))
        .containsEntry("org.apache.spark.version", "3.5.1");
  }

  @Test
  void listsOfAllLayoutsKeepNullAndEmptyApart() {
    bench.add(
        "optional group l (LIST) { repeated int32 array; }",
        List.of(
            row -> {},
            row -> row.addGroup("l"),
            row -> row.addGroup("l").append("array", 1).append("array", 2)));
    bench.addRow(
        "optional group l (LIST) { repeated group list { optional int64 element; } }",
        row -> {
          Group list = row.addGroup("l");
          list.addGroup("list");
          list.addGroup("list").add("element", 3L);
        });
    bench.add("repeated int32 l;", List.of(row -> {}, row -> row.add("l", 4)));

    assertThat(bench.rewritten(table("l", nullable(listOf(nullable("'long'")))), "l"))
        .containsExactly(
            null, List.of(), List.of(1L, 2L), Arrays.asList(null, 3L), List.of(), List.of(4L));
  }

  @Test
  void columnsAreMatchedByNameWidenedAndFilled() {
    bench.addRow(
        "required int32 b; required float a;", row -> row.append("b", -7).append("a", 1.1f));
    bench.addRow(
        "optional double a; optional int64 b; optional binary c (STRING);",
        row -> row.append("b", 1L << 40).append("c", "x"));

    Path file =
        bench.rewriteToOne(
            table("a", nullable("'double'"), "c", nullable("'string'"), "b", "'long'"));

    assertThat(Judge.withoutMeta(Judge.rows(file)))
        .map(Object::toString)
        .containsExactly("{a=1.1, c=null, b=-7}", "{a=null, c=x, b=1099511627776}");
  }

  @Test
  void aFieldAddedInsideAListIsNullInEachElement() {
    bench.add(
        "optional group l (LIST) { repeated group array { required group old (LIST) { repeated"
            + " int32 array; } } }",
        List.of(
            row -> {},
            row -> {
              Group list = row.addGroup("l");
              list.addGroup("array").addGroup("old").append("array", 1).append("array", 2);
              list.addGroup("array").addGroup("old");
            }));
    String element =
        record(
            "e",
            "added",
            nullable(listOf("'string'")),
            "old",
            listOf("'int'"),
            "last",
            nullable("'int'"));

    assertThat(bench.rewritten(table("l", nullable(listOf(nullable(element)))), "l"))
        .map(String::valueOf)
        .containsExactly(
            "null", "[{added=null, old=[1, 2], last=null}, {added=null, old=[], last=null}]");
  }

  @Test
  void aLongThatADoubleCannotHoldIsRefused() {
    bench.addRow("required int64 n;", row -> row.add("n", (1L << 53) + 1));

    assertRefused(table("n", "'double'"), "column n of", "9007199254740993");
  }

  @Test
  void aStoredColumnThatTheSchemaLacksIsRefused() {
    bench.addRow(
        "required group s { required int32 a; required int32 gone; }",
        row -> row.addGroup("s").append("a", 1).append("gone", 2));

    assertRefused(table("s", record("s", "a", "'int'")), "s.gone", "lacks");
  }

  @Test
  void aNullInARequiredColumnIsRefused() {
    bench.addRow("optional int32 n;", row -> {});

    assertRefused(table("n", "'int'"), "column n of", "null");
  }

  @Test
  void aMissingRequiredColumnIsRefused() {
    bench.addRow("optional int32 n;", row -> {});

    assertRefused(table("n", nullable("'int'"), "m", "'int'"), "lacks the column m");
  }

  @Test
  void droppedPartitionColumnsComeFromThePathEvenOverStoredNulls() {
    bench.addRow("required int32 n;", row -> row.add("n", 1));
    bench.addRow("required int32 n; optional int32 day (DATE);", row -> row.add("n", 2));
    bench.partitionValues.putAll(
        Map.of(
            "day", Optional.of("1970-01-11"), "city", Optional.empty(), "other", Optional.of("x")));

    Path file =
        bench.rewriteToOne(
            table(
                "day",
                nullable("{'type':'int','logicalType':'date'}"),
                "n",
                "'int'",
                "city",
                nullable("'string'")));

    assertThat(Judge.withoutMeta(Judge.rows(file)))
        .map(Object::toString)
        .containsExactly("{day=10, n=1, city=null}", "{day=10, n=2, city=null}");
  }

  @Test
  void aPartitionValueOfTheWrongTypeIsRefused() {
    bench.addRow("required int32 n;", row -> row.add("n", 1));
    bench.partitionValues.put("p", Optional.of("2024/01"));

    assertRefused(table("n", "'int'", "p", "'long'"), "'2024/01'", "column p");
  }

  @Test
  void theOperationColumnStaysSixth() {
    bench.addRow("required int32 n;", row -> row.add("n", 1));
    bench.addRow(
        "optional binary _hoodie_operation (STRING); required int32 n;",
        row -> row.append("_hoodie_operation", "U").append("n", 2));

    assertThat(Judge.withoutMeta(Judge.rows(bench.rewriteToOne(table("n", "'int'")))))
        .map(Object::toString)
        .containsExactly("{_hoodie_operation=null, n=1}", "{_hoodie_operation=U, n=2}");
  }

  @Test
  void aRecursiveSchemaIsRefused() {
    bench.addRow("required int32 n;", row -> row.add("n", 1));

    assertThatThrownBy(() -> bench.rewrite(table("n", "'int'", "next", nullable("'row'"))))
        .isExactlyInstanceOf(WindrowException.class)
        .hasMessageContainingAll("next.next", "recursive");
  }

  private void assertRefused(Schema table, String... words) {
    assertThatThrownBy(() -> bench.rewrite(table))
        .isExactlyInstanceOf(WindrowException.class)
        .hasMessageContaining("in-0.parquet")
        .hasMessageContainingAll(words);
    assertThat(bench.storage.list("out")).isEmpty();
  }
}
