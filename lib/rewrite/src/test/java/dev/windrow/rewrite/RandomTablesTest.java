package dev.windrow.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

@PropertyDefaults(tries = 40, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class RandomTablesTest {
  private Workbench bench;

  @BeforeTry
  void makeFolder() throws IOException {
    bench = new Workbench(Files.createTempDirectory("windrow-property"));
  }

  @AfterTry
  void removeFolder() {
    bench.storage.deleteTree("");
  }

  @Property(seed = "1")
  void aMergeKeepsEveryRowInOrder(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    boolean nullElements = random.nextBoolean();
    RandomTable table = new RandomTable(random, nullElements);
    List<Object> rows = writeInputs(table, random, nullElements);

    List<WrittenFile> written = bench.rewrite(table.schema);

    assertThat(plainRows(written)).isEqualTo(rows);
    written.forEach(file -> assertStatisticsAreExact(bench.pathOf(file)));
  }

  @Property(seed = "2", tries = 60)
  void aSortIsStableAndInSparksOrderInMemoryAndOnDisk(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    RandomTable table = new RandomTable(random, true);
    while (table.sortable.isEmpty()) {
      table = new RandomTable(random, true);
    }
    List<Object> rows = writeInputs(table, random, true);
    String first = table.pick(table.sortable);
    String second = table.pick(table.sortable);
    bench.settings.put("windrow.rewrite.memory", table.pick(List.of("16KiB", "1GiB")));

    List<WrittenFile> written = bench.rewrite(table.schema, first, second);

    rows.sort(sparkOrder(first).thenComparing(sparkOrder(second)));
    assertThat(plainRows(written)).isEqualTo(rows);
  }

  @Property(seed = "3")
  void writtenRecordsAreReadBackByParquetAndByTheReader(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTable table = new RandomTable(random, true);
    chooseOutputSettings(table);
    List<Object> rows = new ArrayList<>();
    WrittenFile written;
    try (BaseFileWriter writer =
        new BaseFileWriter(
            bench.storage,
            new OutputFile("f", "f"),
            bench.shape(table.schema),
            bench.rewriteSettings(),
            new InstantTime("1"),
            "",
            0)) {
      for (int left = random.nextInt(1500); left > 0; left--) {
        GenericRecord row = table.row();
        rows.add(Judge.plain(table.schema, row));
        writer.write("key" + left, row);
      }
      written = writer.finish();
    }

    List<Object> read = new ArrayList<>();
    BaseFileReader.forEachRow(
        bench.storage,
        new InputFile("f", written.bytes()),
        bench.shape(table.schema),
        row -> read.add(Judge.plain(table.schema, row)));

    assertThat(plainRows(List.of(written))).isEqualTo(rows);
    assertThat(read).isEqualTo(rows);
  }

  private List<Object> plainRows(List<WrittenFile> written) {
    return new ArrayList<>(Judge.withoutMeta(bench.rowsOf(written)));
  }

  private void chooseOutputSettings(RandomTable table) {
    bench.settings.put(
        "hoodie.parquet.compression.codec",
        table.pick(List.of("gzip", "snappy", "zstd", "lz4_raw", "uncompressed")));
    bench.settings.put("hoodie.parquet.page.size", table.pick(List.of("200", "1MiB")));
    bench.settings.put("hoodie.parquet.block.size", table.pick(List.of("8KiB", "120MiB")));
    bench.settings.put("hoodie.index.bloom.num_entries", "100");
    bench.outputFiles = table.pick(List.of(1, 3));
  }

  private List<Object> writeInputs(RandomTable table, Random random, boolean nullElements)
      throws IOException {
    chooseOutputSettings(table);
    List<Object> rows = new ArrayList<>();
    for (int files = 1 + random.nextInt(3); files > 0; files--) {
      Configuration options = new Configuration(false);
      options.setBoolean(
          "parquet.avro.write-old-list-structure", !nullElements && random.nextBoolean());
      try (ParquetWriter<GenericRecord> writer =
          AvroParquetWriter.<GenericRecord>builder(new LocalOutputFile(bench.nextInput()))
              .withConf(options)
              .withDataModel(GenericData.get())
              .withSchema(table.schema)
              .withCompressionCodec(
                  CompressionCodecName.valueOf(
                      table.pick(List.of("GZIP", "SNAPPY", "ZSTD", "UNCOMPRESSED"))))
              .withWriterVersion(table.pick(List.of(ParquetProperties.WriterVersion.values())))
              .withDictionaryEncoding(random.nextBoolean())
              .withDictionaryPageSize(table.pick(List.of(256, 1 << 20)))
              .withByteStreamSplitEncoding(random.nextBoolean())
              .withPageRowCountLimit(table.pick(List.of(7, 20_000)))
              .withRowGroupRowCountLimit(table.pick(List.of(150, 20_000)))
              .build()) {
        for (int left = random.nextInt(400); left > 0; left--) {
          GenericRecord row = table.row();
          rows.add(Judge.plain(table.schema, row));
          writer.write(row);
        }
      }
    }
    return rows;
  }

  private static Comparator<Object> sparkOrder(String path) {
    return Comparator.comparing(
        row -> valueAt(row, List.of(path.split("\\."))),
        Comparator.nullsFirst(RandomTablesTest::compare));
  }

  private static Object valueAt(Object row, List<String> path) {
    Object value = row;
    for (String name : path) {
      value = value == null ? null : ((Map<?, ?>) value).get(name);
    }
    return value;
  }

  private static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
    }
    if (left instanceof Boolean flag) {
      return flag.compareTo((Boolean) right);
    }
    if (left instanceof Double || left instanceof Float) {
      double a = ((Number) left).doubleValue();
      double b = ((Number) right).doubleValue();
      return a == b ? 0 : Double.compare(a, b);
    }
    return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
  }

  private static void assertStatisticsAreExact(Path file) {
    List<Map<String, Object>> rows = Judge.rows(file);
    ParquetMetadata footer = Judge.footer(file);
    int from = 0;
    for (BlockMetaData group : footer.getBlocks()) {
      int to = from + (int) group.getRowCount();
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        if (footer.getFileMetaData().getSchema().getMaxRepetitionLevel(chunk.getPath().toArray())
            == 0) {
          List<Object> values =
              rows.subList(from, to).stream()
                  .map(row -> valueAt(row, chunk.getPath().toList()))
                  .toList();
          assertStatisticsAreExact(chunk.getStatistics(), values);
        }
      }
      from = to;
    }
  }

  private static void assertStatisticsAreExact(Statistics<?> statistics, List<Object> values) {
    List<Object> present =
        values.stream().filter(value -> value != null).sorted(RandomTablesTest::compare).toList();
    boolean hasNaN = present.contains(Double.NaN) || present.contains(Float.NaN);
    assertThat(statistics.getNumNulls()).isEqualTo(values.size() - present.size());
    assertThat(statistics.hasNonNullValue()).isEqualTo(!present.isEmpty() && !hasNaN);
    if (statistics.hasNonNullValue()) {
      assertThat(compare(plain(statistics.genericGetMin(), statistics.type()), present.get(0)))
          .isZero();
      assertThat(
              compare(
                  plain(statistics.genericGetMax(), statistics.type()),
                  present.get(present.size() - 1)))
          .isZero();
    }
  }

  private static Object plain(Object bound, PrimitiveType type) {
    if (!(bound instanceof Binary bytes)) {
      return bound;
    }
    if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
      return new BigDecimal(new BigInteger(bytes.getBytes()), decimal.getScale());
    }
    return type.getLogicalTypeAnnotation() == null
        ? HexFormat.of().formatHex(bytes.getBytes())
        : bytes.toStringUsingUTF8();
  }
}
