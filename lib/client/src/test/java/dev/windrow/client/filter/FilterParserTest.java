package dev.windrow.client.filter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.rewrite.record.RecordShredder;
import dev.windrow.rewrite.schema.FileSchema;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterParserTest {
  private static final Schema TYPE =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "row", "fields": [
                {"name": "n", "type": "int", "default": 5},
                {"name": "none", "type": ["null", "int"], "default": null},
                {"name": "order", "type": "string", "default": "O'Hara 5%"},
                {"name": "path", "type": "string", "default": "c:\\\\"},
                {"name": "f", "type": "float", "default": 0.1},
                {"name": "end", "type": "boolean", "default": true},
                {"name": "raw", "type": "bytes", "default": "\\n\\u00ff"},
                {"name": "date", "type": {"type": "int", "logicalType": "date"}, "default": 1},
                {"name": "timestamp", "type": {"type": "long", "logicalType": "timestamp-millis"}, "default": 86400500},
                {"name": "wall", "type": {"type": "long", "logicalType": "local-timestamp-millis"}, "default": 3600000},
                {"name": "time", "type": {"type": "int", "logicalType": "time-millis"}, "default": 60000},
                {"name": "tags", "type": {"type": "array", "items": "string"}, "default": []},
                {"name": "place", "default": {"lat": null}, "type": {"type": "record", "name": "place", "fields": [{"name": "lat", "type": ["null", "double"]}]}}]}
              """);
  private static final FileSchema SCHEMA = FileSchema.of(TYPE);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          N == 5; | (n) != 5
          n = '5' | 5 < n
          1 = 1 and true | 'a' > 'b' or false or null
          not none is not null | not none = 1
          none is distinct from 1 | none is not distinct from n
          (none = 1) is not false | (none = 1) is false
          n in (1, none, n) | n not in (1, none)
          order = 'O''Hara 5%' | `order` = 'o''hara 5%'
          order ilike 'o%5\\%' | order like '%!_%' escape '!'
          path = 'c:\\' and n = 5 | path like '%\\\\_'
          path < 'c:\\''\\' and n = 5 | path in ('c:\\''', 'http://c')
          f = '0.1' and f < 'inf' | f = 0.1 or f >= 'nan'
          end and not not end | end = 0
          raw = x'0aFF' and n = 5 | raw < x'0a80'
          date = '1970-01-02 10:00' | date = timestamp '1970-01-02 10:00:00'
          date = cast('1970-01-02' as date) | date > date
          timestamp = '1970-01-02T01:00:00.5+01:00' | timestamp = date '1970-01-02'
          wall = '1970-01-01 01:00+01:00' | wall = '1970-01-01 02:00+01:00'
          wall = timestamp '1970-01-01 02:00+01:00' | wall = timestamp '1970-01-01 01:00+01:00'
          time = '00:01:00' | time > '00:01'
          place.lat is null and place is not null | tags is null
          """)
  void theFirstFilterMatchesTheRowAndTheSecondDoesNot(String first, String second) {
    assertThat(List.of(matches(first), matches(second))).containsExactly(true, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          -- nothing | it is empty
          nme = 1 | the table has no column nme. Text goes in single quotes, and the columns are: n, none,
          order = "oslo" | the table has no column oslo. Text goes in single quotes
          t.n = 1 | the table has no column t.n
          n = 1 limit 3 | it is not valid SQL from "limit" at column 7 on
          n = 1; n = 2 | it is not valid SQL from ";" at column 6 on
          n = 1 and | "and" at column 7
          (n = 1 | it ends too early, after "1" at column 6
          order = 'open | a quote is not closed, or a character is not SQL, after "=" at column 7
          n = '5.5' | '5.5' is no value for the column n, which holds whole numbers
          date = '2024-02-30' | '2024-02-30' is no value for the column date
          timestamp > 5 | which holds timestamps such as
          order = 5 | the column order holds text, so write the value as '5'
          order = n | the columns order and n have different types
          upper(order) = 'A' | Windrow cannot test upper(order).
          n + 1 = 6 | Windrow cannot test n + 1.
          n like '5' | Windrow cannot test n LIKE '5'.
          n | Windrow cannot test n.
          n in () | is empty
          n > 8 // 2 | // is not SQL, and a comment starts with --, after "8" at column 5
          order like x'25' | the pattern of like must be text
          1e99999999999 = 1 | 1e99999999999 or 1 has too many digits
          tags = 'a' | the column tags is a list
          tags.element = 'a' | lies inside a list or map
          order like 'a\\b' | may stand only before
          """)
  void aBadFilterIsNamedWithItsPlace(String filter, String cause) {
    assertThatThrownBy(() -> matches(filter))
        .isInstanceOf(FilterException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aSavedFileIsReadAsItIsAndLimitsAreRefused() {
    assertThat(matches("\uFEFFn = 5 -- five\r\n\r\n\r\n\r\nand end;\r\n")).isTrue();
    assertThatThrownBy(() -> matches("n = 5\r\nand end end"))
        .hasMessageContaining("line 2, column 9");
    assertThat(matches("(".repeat(32) + "n = 5" + " or n = 2)".repeat(32))).isTrue();
    assertThat(
            matches(
                IntStream.range(0, 5000)
                    .mapToObj(Integer::toString)
                    .collect(joining(",", "n in (", ")"))))
        .isTrue();
    assertThatThrownBy(() -> matches("(".repeat(33) + "end" + ")".repeat(33)))
        .hasMessageContaining("deeper than 32");
    assertThatThrownBy(() -> matches("(".repeat(32) + "n = = 5" + ")".repeat(32)))
        .isInstanceOf(FilterException.class);
    assertThatThrownBy(() -> matches("f(".repeat(32) + "n n" + ")".repeat(32)))
        .isInstanceOf(FilterException.class);
    assertThatThrownBy(() -> matches("n[".repeat(200) + "1")).isInstanceOf(FilterException.class);
    assertThatThrownBy(() -> matches("n < " + "9".repeat(401)))
        .hasMessageContaining(" '" + "9".repeat(80) + "' is no value");
    assertThatThrownBy(() -> matches("1 < " + "9".repeat(401)))
        .hasMessageContaining("too many digits");
    assertThatThrownBy(() -> matches(" ".repeat(500_001)))
        .hasMessageContaining("500,000 characters");
  }

  private static boolean matches(String filter) {
    RecordShredder rows = new RecordShredder(SCHEMA);
    rows.addRow(new GenericRecordBuilder(TYPE).build());
    return FilterParser.parse(filter, SCHEMA).matches(rows.drain()).get(0);
  }
}
