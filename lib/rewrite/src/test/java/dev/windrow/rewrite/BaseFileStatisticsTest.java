package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.decimal;
import static dev.windrow.rewrite.Workbench.nullable;
import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.range.SortSample;
import dev.windrow.rewrite.schema.FileSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaseFileStatisticsTest {
  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
  }

  @Test
  void boundsAreConvertedLikeTheRowsOrAreUnknown() {
    Schema table =
        table(
            "wide",
            "'long'",
            "fare",
            decimal(10, 2, 5),
            "text",
            "'string'",
            "odd",
            "'double'",
            "added",
            nullable("'int'"));
    bench.addRows(
        "required int32 wide; required int64 fare (DECIMAL(10,2)); required int32 text; required"
            + " double odd;",
        12,
        (row, i) ->
            row.append("wide", i - 3)
                .append("fare", 100L * i - 500)
                .append("text", i)
                .append("odd", i == 4 ? Double.NaN : i));

    BaseFileStatistics file = open("in-0.parquet", table, "wide", "fare", "text", "odd", "added");

    List<byte[][]> rows = file.sampleRows(12, 1);
    List<ColumnRange> ranges = file.ranges();
    for (int column : List.of(0, 1)) {
      assertThat(ranges.get(column).min()).isEqualTo(rows.get(0)[column]);
      assertThat(ranges.get(column).max()).isEqualTo(rows.get(11)[column]);
    }
    assertThat(ranges.subList(2, 4))
        .allSatisfy(range -> assertThat(range.max()).isEqualTo(OrderedValues.ABOVE_ALL));
    assertThat(ranges).map(ColumnRange::hasNulls).containsExactly(false, false, false, false, true);
    assertThat(ranges.get(4).hasValues()).isFalse();
  }

  @Test
  void aSortSampleCountsOnlyForItsOwnFileColumnsAndTypes() throws IOException {
    Schema table = table("a", "'int'", "b", "'int'");
    bench.addRows(
        "required int32 a; required int32 b;",
        6400,
        (row, i) -> row.append("a", 6399 - i).append("b", i));
    bench.settings.put("hoodie.parquet.block.size", "16KiB");
    Files.copy(bench.rewriteToOne(table, "a", "b"), bench.folder.resolve("new-0.parquet"));

    BaseFileStatistics file = open("new-0.parquet", table, "a");

    OrderedValues values = new OrderedValues(FileSchema.of(table).sortColumn("a"));
    SortSample sample = file.sortSample().orElseThrow();
    assertThat(file.rowGroups()).hasSizeGreaterThan(1);
    assertThat(sample.first()[0]).isEqualTo(values.of(0));
    assertThat(sample.last()[0]).isEqualTo(values.of(6399));
    assertThat(sample.rows())
        .map(row -> row[0])
        .containsExactlyElementsOf(
            IntStream.range(0, 64).mapToObj(turn -> values.of(100L * turn + 50)).toList());
    assertThat(open("out/0", table, "a").sortSample()).isEmpty();
    assertThat(open("new-0.parquet", table, "b").sortSample()).isEmpty();
    assertThat(open("new-0.parquet", table("a", "'long'", "b", "'int'"), "a").sortSample())
        .isEmpty();
  }

  private BaseFileStatistics open(String path, Schema table, String... columns) {
    FileSchema schema = FileSchema.of(table);
    return new BaseFileStatistics(
        bench.storage,
        path,
        bench.shape(table),
        schema,
        Stream.of(columns).map(schema::sortColumn).toList());
  }
}
