package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.listOf;
import static dev.windrow.rewrite.Workbench.nullable;
import static dev.windrow.rewrite.Workbench.record;
import static dev.windrow.rewrite.Workbench.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.range.ColumnRange;
import dev.windrow.rewrite.range.OrderedValues;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnChunk;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files of Parquet's own writer, and footers as other writers leave them. */
class SelectiveReaderTest {
  private static final int ROWS = 600;
  private static final Schema TABLE =
      table(
          "wide",
          nullable("'double'"),
          "text",
          "'string'",
          "digits",
          "'string'",
          "odd",
          "'double'",
          "at",
          "{'type':'long','logicalType':'timestamp-micros'}",
          "tags",
          listOf("'int'"),
          "place",
          record("place", "seen", "'string'", "added", nullable("'int'")),
          "added",
          nullable("'int'"));
  private static final FileSchema SCHEMA = FileSchema.of(TABLE);

  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
  }

  private Path write(WriterVersion version) {
    bench.writerOptions =
        options ->
            options
                .withWriterVersion(version)
                .withPageRowCountLimit(25)
                .withMinRowCountForPageSizeCheck(5)
                .withRowGroupRowCountLimit(200)
                .withStatisticsTruncateLength(3);
    return bench.addRows(
        "optional int32 wide; required binary text (STRING); required int32 digits; required double"
            + " odd; required int96 at; repeated int32 tags; required group place { required int32"
            + " seen; }",
        ROWS,
        (row, i) -> {
          if (i / 50 != 3) {
            row.append("wide", i - 300);
          }
          row.append("text", (i < 450 ? "a" : "é") + "x".repeat(70) + i / 20)
              .append("digits", i)
              .append("odd", i == 333 ? Double.NaN : i)
              .append("at", new NanoTime(2_440_588 + i, (ROWS - i) * 1000L));
          IntStream.range(0, i % 4).forEach(tag -> row.append("tags", i + tag));
          row.addGroup("place").append("seen", i);
        });
  }

  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void everyRangeHoldsItsValuesAndChosenRowsAreThoseOfAWholeRead(WriterVersion version) {
    write(version);
    SelectiveReader file = assertSound();

    List<SelectiveReader.Zone> pages = file.pagesOf(0, SCHEMA.sortColumn("wide"));
    assertThat(pages).hasSize(8);
    assertThat(pages.get(1).range().max())
        .isEqualTo(
            new OrderedValues(SCHEMA.sortColumn("wide")).of(Double.doubleToLongBits(49 - 300)));
    assertThat(pages.get(6).range().hasValues()).isFalse();
  }

  @Test
  void anotherWritersBoundsMayLeaveOutANaN() throws IOException {
    Workbench.editFooter(
        write(WriterVersion.PARQUET_1_0),
        footer -> {
          footer.created_by = "parquet-cpp-arrow version 14.0.0";
          footer.row_groups.get(1).columns.get(3).meta_data.statistics =
              new org.apache.parquet.format.Statistics()
                  .setNull_count(0)
                  .setMin_value(bytesOf(200))
                  .setMax_value(bytesOf(399));
        });

    assertThat(assertSound().rangeOf(1, SCHEMA.sortColumn("odd")).min())
        .isNotEqualTo(OrderedValues.BELOW_ALL);
  }

  @Test
  void missingSignedAndMisplacedStatisticsRuleNothingOut() throws IOException {
    Workbench.editFooter(
        write(WriterVersion.PARQUET_1_0),
        footer -> {
          for (ColumnChunk chunk : footer.row_groups.get(0).columns) {
            chunk.meta_data.unsetStatistics();
            chunk.unsetOffset_index_offset();
            chunk.offset_index_length = 0;
          }
          List<ColumnChunk> second = footer.row_groups.get(1).columns;
          second.get(0).offset_index_offset = second.get(1).offset_index_offset;
          second.get(1).column_index_offset = Long.MAX_VALUE;
          footer
              .row_groups
              .get(2)
              .columns
              .get(1)
              .meta_data
              .statistics
              .setMin_value("é".getBytes(UTF_8))
              .setMax_value("b".getBytes(UTF_8));
        });

    assertThat(assertSound().pagesOf(1, SCHEMA.sortColumn("wide"))).hasSize(1);
  }

  private static byte[] bytesOf(double value) {
    return ByteBuffer.allocate(Double.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putDouble(value)
        .array();
  }

  private SelectiveReader assertSound() {
    return assertSound(bench.storage, "in-0.parquet", bench.shape(TABLE));
  }

  /** Compares the reader with one that reads whole files. */
  static SelectiveReader assertSound(Storage storage, String path, FileShape shape) {
    BaseFileReader plain = new BaseFileReader(storage, path, shape);
    FileSchema schema = plain.schema();
    SelectiveReader file = new SelectiveReader(storage, path, shape, schema);
    try (RewriteThreads workers = new RewriteThreads(1)) {
      RowBatch whole = plain.load(new RowRange(0, plain.rows()), schema.leaves(), workers);
      for (LeafColumn leaf : schema.leaves()) {
        if (!leaf.shape().isRepeated()) {
          assertEnclosed(file, leaf, whole.ranks(List.of(leaf)));
        }
      }
      Random random = new Random(1);
      for (int oneIn : List.of(1, 2, 40, 300)) {
        BitSet rows = new BitSet();
        IntStream.range(0, whole.rows()).forEach(row -> rows.set(row, random.nextInt(oneIn) == 0));
        List<Object> chosen = new ArrayList<>();
        file.load(rows, schema.leaves(), workers, batch -> chosen.addAll(recordsOf(batch)));
        assertThat(chosen).isEqualTo(recordsOf(whole.select(rows.stream().toArray())));
      }
    }
    return file;
  }

  private static void assertEnclosed(SelectiveReader file, LeafColumn leaf, byte[][] values) {
    for (int rowGroup = 0; rowGroup < file.rowGroups().size(); rowGroup++) {
      List<SelectiveReader.Zone> zones = new ArrayList<>(file.pagesOf(rowGroup, leaf));
      zones.add(
          new SelectiveReader.Zone(file.rowGroups().get(rowGroup), file.rangeOf(rowGroup, leaf)));
      for (SelectiveReader.Zone zone : zones) {
        ColumnRange widened =
            Arrays.stream(values, (int) zone.rows().from(), (int) zone.rows().to())
                .map(ColumnRange::of)
                .reduce(zone.range(), ColumnRange::plus);
        assertThat(List.of(widened.min(), widened.max(), widened.hasNulls()).toArray())
            .as("%s in %s", leaf.name(), zone.rows())
            .containsExactly(zone.range().min(), zone.range().max(), zone.range().hasNulls());
      }
    }
  }

  private static List<String> recordsOf(RowBatch batch) {
    RecordAssembler records = new RecordAssembler(batch, batch.schema().root().avro());
    return IntStream.range(0, batch.rows()).mapToObj(row -> records.next().toString()).toList();
  }
}
