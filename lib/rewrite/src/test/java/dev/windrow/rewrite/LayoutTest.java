package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.nullable;
import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
  private static final Schema TABLE = table("x", nullable("'double'"), "y", nullable("'string'"));
  private static final String FIELDS = "optional double x; optional binary y (STRING);";

  private final Random random = new Random(1);
  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
    bench.populatesMetaFields = false;
  }

  /** By their raw bits these values would not cluster: x is exponential, and y has a long start. */
  @ParameterizedTest
  @CsvSource({"ZORDER,1GiB", "ZORDER,128KiB", "HILBERT,1GiB", "HILBERT,128KiB"})
  void sixteenFilesOfASkewedGridAreItsSixteenSquares(Layout layout, String memory) {
    List<Integer> cells = new ArrayList<>(IntStream.range(0, 64 * 64).boxed().toList());
    // Half in order, so that ranks within one run of a spilled sort would be wrong.
    Collections.shuffle(cells.subList(0, cells.size() / 2), random);
    bench.addRows(
        FIELDS,
        cells.size(),
        (row, i) ->
            row.append("x", Math.exp(cells.get(i) >> 6))
                .append("y", "https://example.org/rider/%02d".formatted(cells.get(i) % 64)));
    bench.layout = layout;
    bench.outputFiles = 16;
    bench.settings.put("windrow.rewrite.memory", memory);

    assertThat(bench.rewrite(TABLE, "x", "y"))
        .hasSize(16)
        .allSatisfy(
            file -> {
              assertThat(file.rows()).isEqualTo(256);
              assertThat(distinct(file, "x")).hasSize(16);
              assertThat(distinct(file, "y")).hasSize(16);
            });
  }

  @ParameterizedTest
  @EnumSource(names = {"ZORDER", "HILBERT"})
  void aSampleRanksAColumnOfMostlyNullsAndOneOfOutliers(Layout layout) {
    bench.addRows(
        FIELDS,
        40_000,
        (row, i) -> {
          row.add("x", Math.pow(random.nextDouble(), -20));
          if (random.nextInt(4) == 0) {
            row.add("y", "v" + random.nextInt(1000));
          }
        });
    bench.layout = layout;
    bench.outputFiles = 16;

    List<WrittenFile> written = bench.rewrite(TABLE, "x", "y");

    double median = Math.pow(0.5, -20);
    assertThat(written).hasSize(16);
    assertThat(written).filteredOn(file -> distinct(file, "y").size() > 1).hasSizeBetween(4, 8);
    assertThat(written)
        .filteredOn(file -> distinct(file, "x").stream().anyMatch(x -> (Double) x < median / 2))
        .hasSizeBetween(8, 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"128KiB", "1GiB"})
  void aKeyIsNeverSplitHoweverManyRowsItHas(String memory) {
    addKeys(500, 7000, 500, 2000);
    bench.settings.put("windrow.rewrite.memory", memory);
    bench.outputFiles = 4;

    List<WrittenFile> written = bench.rewrite(TABLE, "x");

    assertThat(written).hasSizeBetween(3, 4);
    assertThat(written.stream().flatMap(file -> distinct(file, "x").stream()))
        .containsExactlyInAnyOrder(0.0, 1.0, 2.0, 3.0);
  }

  @Test
  void aKeyLargerThanAFileStaysWholeAcrossRowGroups() {
    addKeys(9000, 1000);
    bench.settings.put("hoodie.parquet.block.size", "8KiB");
    bench.maxFileBytes = 40_000;

    assertThat(bench.rewrite(TABLE, "x"))
        .extracting(WrittenFile::rows)
        .containsExactly(9000L, 1000L);
  }

  @Test
  void largeKeysMakeNoMoreFilesThanPlanned() throws IOException {
    bench.maxFileBytes = Files.size(addKeys(3000, 3000, 3000)) / 2;
    bench.outputFiles = 2;

    assertThat(bench.rewrite(TABLE, "x")).hasSize(2);
  }

  private Path addKeys(int... rowsOfEach) {
    List<Double> keys = new ArrayList<>();
    IntStream.range(0, rowsOfEach.length)
        .forEach(key -> keys.addAll(Collections.nCopies(rowsOfEach[key], (double) key)));
    Collections.shuffle(keys, random);
    return bench.addRows(
        FIELDS,
        keys.size(),
        (row, i) -> row.append("x", keys.get(i)).append("y", "" + random.nextLong()));
  }

  private List<Object> distinct(WrittenFile file, String column) {
    return Judge.rows(bench.pathOf(file)).stream().map(row -> row.get(column)).distinct().toList();
  }
}
