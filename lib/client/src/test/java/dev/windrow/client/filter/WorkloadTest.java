package dev.windrow.client.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.WindrowException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadTest {
  private static final FileSchema SCHEMA =
      FileSchema.of(
          new Schema.Parser()
              .parse(
                  """
                  {"type": "record", "name": "row", "fields": [
                    {"name": "n", "type": ["null", "int"]},
                    {"name": "name", "type": "string"},
                    {"name": "f", "type": "float"},
                    {"name": "shared", "type": "boolean"},
                    {"name": "fare", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}},
                    {"name": "day", "type": {"type": "int", "logicalType": "date"}},
                    {"name": "started", "type": {"type": "long", "logicalType": "timestamp-micros"}},
                    {"name": "tags", "type": {"type": "array", "items": "string"}},
                    {"name": "place", "type": {"type": "record", "name": "place", "fields": [{"name": "lat", "type": "double"}]}}]}
                  """));

  private static final Map<String, List<String>> BOUNDS =
      Map.of(
          "n",
          List.of("10", "20"),
          "name",
          List.of("bob", "o'hara"),
          "f",
          List.of("0.5", "1.5"),
          "shared",
          List.of("false", "false"),
          "fare",
          List.of("-1.50", "9.99"),
          "day",
          List.of("2024-03-01", "2024-03-02"),
          "started",
          List.of("2024-03-01 10:00:00", "2024-03-01 11:00:00"),
          "place.lat",
          List.of("59", "60"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          n = 10 | n = 9
          n < 11 | n < 10
          n <= 10 | n <= 9.9
          n > 19.5 | n > 20
          n >= 20 | n >= 20.1
          15 = n | n = 15.5
          21 > n | 21 < n
          n < 99999999999 | n > 99999999999
          n > -99999999999 | n < -99999999999
          n <> 10 | n = null
          n between 20 and 30 | n between 21 and 30
          n not between 11 and 30 | n not between 10 and 20
          n in (1, 12) | n in (1, 21)
          n not in (10, 20) | n not in (1, null)
          n is not null | n is null
          not n < 20 | not (n >= 10 or name = 'x')
          n = 1 or name = 'carl' | n = 11 and name = 'al'
          n in (1, 2) or n = 11 | n in (11, 12) and name = 'al'
          name = 'o''hara' | name > 'o''hara'
          name like 'o%' | name like 'p%'
          name like '%z' | name like 'a_b'
          upper(name) = 'ZED' | upper(name) = 'ZED' and n = 1
          tags is null | N = 9
          t.n = 10 | `n` = 9
          f < 0.51 | f = 0.6
          not shared | shared
          shared is not true | shared = true
          fare = -1.5 | fare < -1.5
          fare > 9.985 | fare > 9.99
          day = date '2024-03-02' | day = '2024-03-03'
          day < timestamp '2024-03-01 00:00:01' | day < '2024-03-01 00:00:01'
          day <= '2024-03-01' | day < '2024-03-01'
          started >= timestamp '2024-03-01 11:00:00' | started > '2024-03-01T12:00:00+01:00'
          place.lat > 59.5 | place.lat > 6e1
          select * from trips where n = 10 order by name | select count(*) from trips t where t.n = 9
          select 1 from trips | where n = 9
          """)
  void theFirstFilterMayMatchTheBoundsAndTheSecondCannot(String first, String second) {
    assertThat(Workload.parse("f.sql", first + "\n" + second, SCHEMA).entries())
        .map(entry -> entry.filter().mayMatch(WorkloadTest::rangeOf))
        .containsExactly(true, false);
  }

  @Test
  void semicolonsLetFiltersSpanLinesAndCommentsAreSkipped() {
    Workload workload =
        Workload.parse(
            "f.sql",
            "-- daily; hourly\r\nname = 'a;b'\r\n  and n>1; /* rare */\r\n\r\n\r\n\r\nn = 2;;\r\n",
            SCHEMA);

    assertThat(workload.entries())
        .extracting(Workload.Entry::line, Workload.Entry::text)
        .containsExactly(tuple(2, "name = 'a;b' and n>1"), tuple(7, "n = 2"));
    assertThat(workload.columns()).map(LeafColumn::name).containsExactly("n", "name");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          nme = 1 | the table has no column nme
          n = 'many' | 'many' is no value for the column n
          n = 1e999999999 | '1e999999999' is no value for the column n
          day = '2024-02-30' | '2024-02-30' is no value for the column day
          n = 1 and | it is not valid SQL at
          name = 'open | a quote is not closed
          select 1 union select 2 | it is neither a condition nor one plain SELECT
          """)
  void aBadFilterIsNamedByItsLine(String filter, String cause) {
    assertThatThrownBy(() -> Workload.parse("f.sql", "n = 1\n" + filter, SCHEMA))
        .isInstanceOf(WindrowException.class)
        .hasMessageStartingWith("f.sql, line 2: " + cause);
  }

  @Test
  void limitsAreRefusedAndLongChainsAreNot() {
    assertThatThrownBy(() -> Workload.parse("f.sql", "-- none", SCHEMA))
        .hasMessageContaining("has 0 filters");
    assertThatThrownBy(() -> Workload.parse("f.sql", "n = 1\n".repeat(1001), SCHEMA))
        .hasMessageContaining("has 1,001 filters");
    assertThatThrownBy(
            () -> Workload.parse("f.sql", "(".repeat(33) + "n = 1" + ")".repeat(33), SCHEMA))
        .hasMessageContaining("deeper than 32");
    assertThat(
            Workload.parse(
                    "f.sql",
                    "(".repeat(32) + "n = 1" + " or n = 2)".repeat(32) + " or n = 3".repeat(5000),
                    SCHEMA)
                .entries())
        .noneMatch(entry -> entry.filter().mayMatch(WorkloadTest::rangeOf));
  }

  private static ColumnRange rangeOf(LeafColumn leaf) {
    List<String> bounds = BOUNDS.get(leaf.name());
    return new ColumnRange(
        ColumnLiteral.of(leaf, bounds.get(0)).floor(),
        ColumnLiteral.of(leaf, bounds.get(1)).floor(),
        false);
  }
}
