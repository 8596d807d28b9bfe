package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.listOf;
import static dev.windrow.rewrite.Workbench.nullable;
import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The inputs are gzip by zlib, so a page that was encoded again never has the same bytes. */
class PageAppendTest {
  private static final Schema LONGS = table("n", nullable("'long'"));

  private final Random random = new Random(1);
  private Workbench bench;

  @BeforeEach
  void makeBench(@TempDir Path folder) {
    bench = new Workbench(folder);
    writeWith(options -> options);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void largePagesAreAppendedToOneChunkAndSmallOnesEncodedAgain(boolean checksums)
      throws IOException {
    writeWith(
        options -> options.withPageWriteChecksumEnabled(checksums).withPageRowCountLimit(6000));
    List<Path> inputs = Stream.of(100, 12_000, 100, 100, 6000).map(this::addLongs).toList();

    Path merged = assertMerged(LONGS, inputs);

    assertThat(Judge.footer(merged).getBlocks()).hasSize(1);
    assertThat(PageJudge.pages(merged, "n"))
        .hasSize(5)
        .containsSubsequence(PageJudge.pages(inputs.get(1), "n"))
        .containsAll(PageJudge.pages(inputs.get(4), "n"))
        .doesNotContainAnyElementsOf(PageJudge.pages(inputs.get(0), "n"));
  }

  @Test
  void theKeysOfAppendedPagesReachTheFilterAndTheRange() throws IOException {
    Path input =
        bench.addRows(
            "optional binary _hoodie_record_key (STRING); optional int64 n;",
            6000,
            (row, i) -> row.add("_hoodie_record_key", "key" + random.nextLong()));
    Path merged = bench.rewriteToOne(LONGS);
    Map<String, String> footer = Judge.footerEntries(merged);
    assertThat(PageJudge.pages(merged, "_hoodie_record_key"))
        .isEqualTo(PageJudge.pages(input, "_hoodie_record_key"));

    bench.settings.put("hoodie.parquet.compression.codec", "snappy");

    assertThat(footer)
        .containsKey("hoodie_min_record_key")
        .isEqualTo(Judge.footerEntries(bench.rewriteToOne(LONGS)));
  }

  @Test
  void pagesOfListsAndOfLongStringsAreAppended() throws IOException {
    writeWith(options -> options.withPageRowCountLimit(5000));
    Path input =
        bench.addRows(
            "required group l (LIST) { repeated group list { required int64 element; } } required"
                + " binary s (STRING);",
            10_000,
            (row, i) -> {
              Group list = row.append("s", "é".repeat(30) + random.nextLong()).addGroup("l");
              random.longs(i % 4).forEach(n -> list.addGroup("list").add("element", n));
            });

    Path merged = assertMerged(table("l", listOf("'long'"), "s", "'string'"), List.of(input));

    for (String column : List.of("l.list.element", "s")) {
      assertThat(PageJudge.pages(merged, column))
          .hasSize(2)
          .isEqualTo(PageJudge.pages(input, column));
    }
  }

  @Test
  void aRowThatAnOldWriterCutInTwoIsNotCutInTheOutput() throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required group l (LIST) { repeated group list { required int64 element; }"
                + " } }");
    ParquetFileWriter writer =
        new ParquetFileWriter(
            new LocalOutputFile(bench.nextInput()),
            schema,
            ParquetFileWriter.Mode.CREATE,
            0,
            0,
            64,
            64,
            true);
    writer.start();
    writer.startBlock(6000);
    writer.startColumn(schema.getColumns().get(0), 18_000, CompressionCodecName.UNCOMPRESSED);
    // Rows have three elements, so the first page ends within a row and the second does not.
    for (int[] page : new int[][] {{0, 6001}, {6001, 12_000}, {12_000, 18_000}}) {
      BytesInput bytes =
          BytesInput.concat(
              levels(page, entry -> entry % 3 == 0 ? 0 : 1),
              levels(page, entry -> 1),
              plainLongs(page));
      writer.writeDataPage(
          page[1] - page[0],
          (int) bytes.size(),
          bytes,
          Statistics.createStats(schema.getColumns().get(0).getPrimitiveType()),
          2000,
          Encoding.RLE,
          Encoding.RLE,
          Encoding.PLAIN);
    }
    writer.endColumn();
    writer.endBlock();
    writer.end(Map.of());

    Path merged = bench.rewriteToOne(table("l", listOf("'long'")));

    assertThat(Judge.rows(merged))
        .extracting(row -> row.get("l"))
        .isEqualTo(
            LongStream.range(0, 6000)
                .mapToObj(row -> List.of(3 * row, 3 * row + 1, 3 * row + 2))
                .toList());
    assertThat(PageJudge.pages(merged, "l.list.element")).hasSize(2);
    PageJudge.assertIndexesAreTrue(merged);
  }

  @Test
  void aNaNInAnAppendedPageTakesTheChunksBoundsAway() throws IOException {
    List<Path> inputs =
        Stream.of(1.0, Double.NaN)
            .map(
                last ->
                    bench.addRows(
                        "required double d;",
                        6000,
                        (row, i) -> row.add("d", i == 5999 ? last : random.nextGaussian())))
            .toList();

    Path merged = assertMerged(table("d", "'double'"), inputs);

    assertThat(PageJudge.pages(merged, "d")).containsAll(PageJudge.pages(inputs.get(1), "d"));
  }

  @Test
  void aColumnWhoseStoredTypeDiffersIsEncodedAgain() {
    bench.addRows("optional int32 n;", 6000, (row, i) -> row.add("n", i * -7919));

    assertThat(bench.rewritten(LONGS, "n"))
        .isEqualTo(LongStream.range(0, 6000).map(i -> i * -7919).boxed().toList());
  }

  @Test
  void onePlainFileDoesNotCostAColumnItsDictionary() throws IOException {
    writeWith(options -> options.withDictionaryEncoding(false));
    Path plain = bench.addRows("optional int64 n;", 6000, (row, i) -> row.add("n", i % 3L));
    writeWith(options -> options);
    Path coded = bench.addRows("optional int64 n;", 6000, (row, i) -> row.add("n", i % 3L));

    Path merged = assertMerged(LONGS, List.of(plain, coded));

    assertThat(
            Judge.footer(merged)
                .getBlocks()
                .get(0)
                .getColumns()
                .get(5)
                .getEncodingStats()
                .hasNonDictionaryEncodedPages())
        .isFalse();
  }

  @Test
  void aFlippedBitInAPageThatIsNotDecompressedIsRefused() throws IOException {
    Path input = addLongs(6000);
    byte[] bytes = Files.readAllBytes(input);
    bytes[5000] ^= 1;
    Files.write(input, bytes);

    assertThatThrownBy(() -> bench.rewrite(LONGS))
        .hasMessageContainingAll("column n of", "in-0.parquet", "checksum");
  }

  @ParameterizedTest
  @ValueSource(ints = {5999, 6001})
  void aFooterThatMiscountsAppendedRowsIsRefused(int claimed) throws IOException {
    Workbench.editFooter(
        addLongs(6000),
        footer ->
            footer
                .setNum_rows(claimed)
                .row_groups
                .get(0)
                .setNum_rows(claimed)
                .columns
                .get(0)
                .meta_data
                .setNum_values(claimed));

    assertThatThrownBy(() -> bench.rewrite(LONGS))
        .hasMessageContainingAll("column n of", "6000", "counts " + claimed);
  }

  @ParameterizedTest
  @CsvSource({
    "parquet-mr version 1.13.1,6000,true",
    "parquet-mr version 1.13.1,12000,false",
    "another writer,6000,false"
  })
  void statisticsAreTakenOverOnlyFromParquetsWriterAndIfItsIndexAgrees(
      String writer, int rows, boolean takenOver) throws IOException {
    writeWith(options -> options.withPageRowCountLimit(6000));
    Workbench.editFooter(
        addLongs(rows),
        footer ->
            footer
                .setCreated_by(writer)
                .row_groups
                .get(0)
                .columns
                .get(0)
                .meta_data
                .statistics
                .setNull_count(7));

    Path merged = bench.rewriteToOne(LONGS);

    assertThat(
            Judge.footer(merged)
                .getBlocks()
                .get(0)
                .getColumns()
                .get(5)
                .getStatistics()
                .getNumNulls())
        .isEqualTo(takenOver ? 7 : rows / 10);
  }

  private void writeWith(UnaryOperator<ExampleParquetWriter.Builder> more) {
    bench.writerOptions =
        options -> more.apply(options.withCompressionCodec(CompressionCodecName.GZIP));
  }

  private Path addLongs(int rows) {
    return bench.addRows(
        "optional int64 n;",
        rows,
        (row, i) -> {
          if (i % 10 > 0) {
            row.add("n", random.nextLong() >> 20);
          }
        });
  }

  private Path assertMerged(Schema table, List<Path> inputs) throws IOException {
    Path merged = bench.rewriteToOne(table);
    assertThat(Judge.withoutMeta(Judge.rows(merged)))
        .isEqualTo(inputs.stream().flatMap(input -> Judge.rows(input).stream()).toList());
    PageJudge.assertIndexesAreTrue(merged);
    return merged;
  }

  private static BytesInput levels(int[] entries, IntUnaryOperator level) {
    RunLengthBitPackingHybridValuesWriter levels =
        new RunLengthBitPackingHybridValuesWriter(1, 64, 1 << 20, new HeapByteBufferAllocator());
    IntStream.range(entries[0], entries[1]).map(level).forEach(levels::writeInteger);
    return levels.getBytes();
  }

  private static BytesInput plainLongs(int[] entries) {
    PlainValuesWriter values = new PlainValuesWriter(64, 1 << 20, new HeapByteBufferAllocator());
    LongStream.range(entries[0], entries[1]).forEach(values::writeLong);
    return values.getBytes();
  }
}
