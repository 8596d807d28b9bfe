package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.nullable;
import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sort's ways around per-row work must give the rows of a plain sort. */
class SortShortcutsTest {
  private static final Schema TABLE = table("id", nullable("'string'"), "n", "'int'");
  private static final String FIELDS =
      "optional binary _hoodie_record_key (STRING); optional binary id (STRING); required int32 n;";

  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
  }

  @ParameterizedTest
  @CsvSource({"1GiB,-1", "128KiB,-1", "1GiB,5999"})
  void aColumnThatRepeatsTheKeyKeepsItsOwnValues(String memory, int oddRow) {
    IntFunction<String> ids = n -> (n == oddRow ? "K" : "k") + n;
    for (int first : List.of(0, 3000)) {
      bench.addRows(
          FIELDS,
          3000,
          (row, i) ->
              row.append("_hoodie_record_key", "k" + (first + i))
                  .append("id", ids.apply(first + i))
                  .append("n", -first - i));
    }
    bench.settings.put("windrow.rewrite.memory", memory);
    bench.outputFiles = 2;

    List<WrittenFile> written = bench.rewrite(TABLE, "n");

    assertThat(bench.rowsOf(written))
        .map(row -> List.of(row.get("_hoodie_record_key"), row.get("id")))
        .isEqualTo(
            IntStream.range(0, 6000)
                .map(place -> 5999 - place)
                .mapToObj(n -> List.of("k" + n, ids.apply(n)))
                .toList());
  }

  @Test
  void rowsOfSeveralCacheBlocksKeepTheirValuesAndNulls() {
    int rows = 100_003;
    IntFunction<String> ids = n -> n % 5 == 0 ? null : "v" + n;
    bench.addRows(
        FIELDS,
        rows,
        (row, i) -> {
          int n = (int) (i * 7919L % rows);
          row.append("_hoodie_record_key", "k" + n).append("n", n);
          Optional.ofNullable(ids.apply(n)).ifPresent(id -> row.add("id", id));
        });

    assertThat(bench.rowsOf(bench.rewrite(TABLE, "n")))
        .map(row -> row.get("_hoodie_record_key") + "=" + row.get("id"))
        .isEqualTo(IntStream.range(0, rows).mapToObj(n -> "k" + n + "=" + ids.apply(n)).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 1000})
  void dictionariesAreJoinedOrOutgrown(int valueLength) {
    Random random = new Random(1);
    Map<Integer, String> expected = new TreeMap<>();
    for (int file = 0; file < 8; file++) {
      int number = file;
      bench.addRows(
          FIELDS,
          2000,
          (row, i) -> {
            int n = 8 * (i * 7919 % 2000) + number;
            expected.put(
                n,
                random.nextInt(9) == 0
                    ? null
                    : "v".repeat(valueLength) + (200 * number + random.nextInt(300)));
            row.add("n", n);
            Optional.ofNullable(expected.get(n)).ifPresent(value -> row.add("id", value));
          });
    }

    assertThat(bench.rewritten(TABLE, "id", "n")).isEqualTo(new ArrayList<>(expected.values()));
  }
}
