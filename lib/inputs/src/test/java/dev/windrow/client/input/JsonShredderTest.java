package dev.windrow.client.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class JsonShredderTest {
  private static final Schema SCHEMA =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "row", "fields": [
                {"name": "text", "type": ["null", "string"]},
                {"name": "flag", "type": ["null", "boolean"]},
                {"name": "small", "type": ["null", "int"]},
                {"name": "large", "type": ["null", "long"]},
                {"name": "single", "type": ["null", "float"]},
                {"name": "real", "type": ["null", "double"]},
                {"name": "day", "type": ["null", {"type": "int", "logicalType": "date"}]},
                {"name": "millis", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]},
                {"name": "micros", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}]},
                {"name": "store", "type": ["null", {"type": "map", "values": "string"}]},
                {"name": "grid", "type": ["null", {"type": "array", "items": {"type": "array", "items": "string"}}]},
                {"name": "items", "type": ["null", {"type": "array", "items": ["null", {"type": "record",
                  "name": "item", "fields": [{"name": "a", "type": "long"}, {"name": "b", "type": ["null", "string"]}]}]}]}]}
              """);
  private static final List<String> VALUES =
      List.of(
          """
          null true 0 -0 -0.0 7 -7 7.0 1.5 0.1 1e2 1e-60 1e-400 1e60 1e400 NaN 16777217 2147483648
          1.00000017881393421514957253748434595763683319091796875001 1.0000001788139343 9007199254740993
          999999999999999999 9223372036854775807 9223372036854775808 '' 'x' '12' 'é' '😀' '\\ud800'
          '2024-02-29' '2024-02-29T23:59:59Z' '2023-02-29T00:00:00Z' '2024-01-31T24:00:00Z'
          '2024-01-31T09:30:00.5Z' '2024-01-31T09:30:00.123456Z' '2024-01-31T09:30:00.123456789Z'
          '2024-01-31T09:30:00.Z' '1969-12-31T23:59:59.999Z' '2024-01-31T09:30:00+01:00' '2024-13-01T00:00:00Z'
          [] [[]] [['a','b'],[],['c']] [['a'],[null]] {} {'k':'v'} [{'a':1},null,{'b':'x','a':2}]
          [{'a':1,'c':null}] [{'a':1},{'b':'x'}] [{'a':1,'a':2}] [{'a':1,'c':1}]
          """
              .replace('\'', '"')
              .strip()
              .split("\\s+"));

  private static RowBuilder builder() {
    return new RowBuilder(
        SCHEMA,
        new RowBuilder.Rules(List.of(), List.of(), 0),
        Settings.of(Map.of("windrow.input.epoch.unit", "millis")));
  }

  @Test
  void itTakesJustTheRowsThatTheCoercerTakesAndGivesTheSameColumns() {
    RowBuilder direct = builder();
    RowBuilder coerced = builder();
    Random random = new Random(1);
    List<String> good = new ArrayList<>();
    for (Schema.Field field : SCHEMA.getFields()) {
      for (String value : VALUES) {
        String member = "\"%s\":%s".formatted(field.name(), value);
        if (addToBoth(direct, coerced, "{" + member + "}")) {
          good.add(member);
        }
      }
    }
    for (int row = 0; row < 1000; row++) {
      String members = random.ints(4, 0, good.size()).mapToObj(good::get).collect(joining(","));
      addToBoth(direct, coerced, "{" + members + (row % 5 == 0 ? "" : "}"));
    }

    RowBatch found = direct.drain();
    RowBatch expected = coerced.drain();
    assertThat(found.rows()).isEqualTo(expected.rows()).isBetween(400, 1200);
    for (LeafColumn leaf : found.schema().ownLeaves()) {
      assertThat(contents(found.column(leaf.index())))
          .as(leaf.name())
          .isEqualTo(contents(expected.column(leaf.index())));
    }
  }

  private static boolean addToBoth(RowBuilder direct, RowBuilder coerced, String json) {
    byte[] bytes = json.getBytes(UTF_8);
    boolean isGood = true;
    try {
      coerced.add(new SourceRow(JsonTree.parse(bytes, JsonTree::valueAt), null), List::of);
    } catch (BadRowException bad) {
      isGood = false;
    }
    assertThat(direct.tryAddJson(bytes)).as(json).isEqualTo(isGood);
    return isGood;
  }

  private static List<String> contents(ColumnBatch column) {
    return List.of(
        Arrays.toString(Arrays.copyOf(column.repetitions, column.entries)),
        Arrays.toString(Arrays.copyOf(column.definitions, column.entries)),
        Arrays.toString(Arrays.copyOf(column.values, column.valueCount)),
        Arrays.toString(column.heap.toArray()));
  }
}
