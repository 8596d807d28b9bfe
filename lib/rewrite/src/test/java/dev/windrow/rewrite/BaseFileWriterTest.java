package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaseFileWriterTest {
  private static final Schema TABLE =
      table(
          "n",
          "'long'",
          "either",
          "['null','int','string']",
          "suit",
          "{'type':'enum','name':'suit','symbols':['A','B']}");

  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
  }

  @Test
  void fillsTheMetaColumnsAndTheFooter() {
    Path file = write(row(1L, 5), row(2L, "five"));

    assertThat(Judge.rows(file).get(1).values())
        .startsWith("20240101", "20240101_3_1", "key-2", "city=a", "name.parquet", 2L);
    assertThat(Judge.footerEntries(file))
        .containsEntry("hoodie_max_record_key", "key-2")
        .containsKey("org.apache.hudi.bloomfilter");
    assertThat(Judge.footer(file).getBlocks().get(0).getColumns().get(0).getCodec())
        .isEqualTo(CompressionCodecName.GZIP);
  }

  @Test
  void withoutMetaFieldsOnlyTheFileNameIsFilled() {
    bench.populatesMetaFields = false;

    assertThat(Judge.rows(write(row(1L, null))).get(0).values())
        .startsWith(null, null, null, null, "name.parquet");
  }

  @Test
  void unionsAndEnumsComeBackFromTheReader() {
    write(row(1L, 5), row(2L, "five"), row(3L, null));
    List<GenericRecord> read = new ArrayList<>();

    BaseFileReader.forEachRow(
        bench.storage, new InputFile("staged", 0), bench.shape(TABLE), read::add);

    assertThat(read).extracting(row -> row.get("either")).containsExactly(5, "five", null);
    assertThat(read.get(0).get("suit")).isEqualTo(row(1L, 5).get("suit"));
    assertThat(read.get(0).get(2)).isEqualTo("key-1");
  }

  @Test
  void theEstimateIsNearTheFinalSize() {
    Random random = new Random(1);
    bench.settings.putAll(
        Map.of("hoodie.parquet.page.size", "8KiB", "hoodie.parquet.block.size", "512KiB"));
    try (BaseFileWriter writer = open()) {
      IntStream.range(0, 50_000)
          .forEach(i -> writer.write("key-" + i, row(random.nextLong(), random.nextInt())));
      long estimate = writer.estimatedBytes();

      WrittenFile written = writer.finish();

      assertThat((double) estimate / (double) written.bytes()).isBetween(0.9, 1.2);
      assertThat(Judge.footer(bench.pathOf(written)).getBlocks()).hasSize(2);
    }
  }

  @Test
  void aValueOfTheWrongTypeIsNamedAndNoFileRemains() {
    try (BaseFileWriter writer = open()) {
      assertThatThrownBy(() -> writer.write("k", row("text", 1)))
          .isExactlyInstanceOf(WindrowException.class)
          .hasMessageContainingAll("'k'", "column n", "String");
      assertThatThrownBy(writer::finish).isInstanceOf(IllegalStateException.class);
    }

    assertThat(bench.folder).isEmptyDirectory();
  }

  private BaseFileWriter open() {
    return new BaseFileWriter(
        bench.storage,
        new OutputFile("staged", "name.parquet"),
        bench.shape(TABLE),
        bench.rewriteSettings(),
        new InstantTime("20240101"),
        "city=a",
        3);
  }

  private Path write(GenericRecord... rows) {
    try (BaseFileWriter writer = open()) {
      Arrays.stream(rows).forEach(row -> writer.write("key-" + row.get("n"), row));
      return bench.pathOf(writer.finish());
    }
  }

  private static GenericRecord row(Object n, Object either) {
    GenericRecord row = new GenericData.Record(TABLE);
    row.put("n", n);
    row.put("either", either);
    row.put("suit", new GenericData.EnumSymbol(TABLE.getField("suit").schema(), "B"));
    return row;
  }
}
