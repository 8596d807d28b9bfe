package dev.windrow.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeftOutRowsTest {
  private static final int ROWS = 3000;

  @ParameterizedTest
  @CsvSource({"0.0,false", "0.1,false", "0.1,true", "0.97,true", "1.0,false"})
  void aRewriteLeavesOutExactlyTheRowsThatLogsReplaced(
      double share, boolean isSorted, @TempDir Path folder) {
    Workbench bench = new Workbench(folder);
    bench.writerOptions =
        options -> options.withRowGroupRowCountLimit(700).withPageRowCountLimit(90);
    bench.addRows(
        "required int64 id; repeated int32 tags;",
        ROWS,
        (row, i) -> {
          row.add("id", (long) i);
          IntStream.range(0, i % 3).forEach(tag -> row.add("tags", i));
        });
    Random random = new Random(1);
    BitSet leftOut = new BitSet();
    IntStream.range(0, ROWS).filter(row -> random.nextDouble() < share).forEach(leftOut::set);
    leftOut.set(700, 1400); // A whole row group.
    bench.inputs.set(0, new InputFile(bench.inputs.get(0).path(), 0, leftOut));
    bench.outputFiles = 3;
    Schema table = Workbench.table("id", "'long'", "tags", Workbench.listOf("'int'"));

    List<Map<String, Object>> rows =
        Judge.withoutMeta(
            bench.rowsOf(isSorted ? bench.rewrite(table, "id") : bench.rewrite(table)));

    assertThat(rows)
        .containsExactlyElementsOf(
            IntStream.range(0, ROWS)
                .filter(row -> !leftOut.get(row))
                .mapToObj(
                    row ->
                        Map.<String, Object>of(
                            "id", (long) row, "tags", Collections.nCopies(row % 3, row)))
                .toList());
  }
}
