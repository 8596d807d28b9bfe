package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPatcher;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.PageSink;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.StoredPage;
import dev.windrow.rewrite.read.KeyProbe;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.timeline.InstantTime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file of five pages, in which the second has a replaced row and the fourth loses one. */
class UntouchedPagesTest {
  private static final Schema TABLE = table("n", "'long'");
  private static final int REPLACED = 25_000;
  private static final int LEFT_OUT = 79_999;

  private final BitSet leftOut = new BitSet();
  private Workbench bench;
  private BaseFileReader base;
  private RowBatch replacement;

  @BeforeEach
  void writeBaseFile(@TempDir Path folder) {
    bench = new Workbench(folder);
    bench.writeNew(
        TABLE,
        new OutputFile("base", "base"),
        new MetaColumnValues(new InstantTime("1"), "", 0),
        LongStream.range(0, 100_000).mapToObj(UntouchedPagesTest::row).toList(),
        row -> "key-" + row.get("n"));
    base = new BaseFileReader(bench.storage, "base", bench.shape(TABLE));
    replacement =
        new MetaColumnValues(new InstantTime("2"), "", 0)
            .onLogRows(
                Workbench.batchOf(TABLE, List.of(row(-1)), row -> "key-" + REPLACED), 0, "log");
  }

  @Test
  void onlyPagesWithAChangeAreOpened() {
    leftOut.set(LEFT_OUT);
    List<String> pages = new ArrayList<>();
    PageSink sink =
        new PageSink() {
          @Override
          public void add(ColumnBatch batch) {
            pages.add("encoded " + batch.rows);
          }

          @Override
          public boolean keeps(CompressionCodec codec, long rawBytes, long entries) {
            return true;
          }

          @Override
          public boolean needsValues() {
            return false;
          }

          @Override
          public void append(StoredPage page, ColumnBatch values) {
            pages.add("opened");
          }

          @Override
          public void append(StoredPage page, Statistics<?> statistics) {
            pages.add("copied");
          }
        };

    base.input()
        .transfer(
            5,
            new RowRange(0, base.rows()),
            new RowPatcher(sink, leftOut, new int[] {REPLACED}, replacement.column(5)),
            rows -> {});

    assertThat(pages)
        .containsExactly("copied", "encoded 20000", "copied", "encoded 19999", "copied");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCopyHasTheRightRowsAndKeys(boolean keepsKeys) {
    leftOut.set(LEFT_OUT, !keepsKeys);
    BitSet replaced = new BitSet();
    replaced.set(REPLACED);
    OutputFile copy = new OutputFile("copy", "copy");

    try (RewriteThreads workers = new RewriteThreads(2);
        BaseFileWriter writer =
            keepsKeys
                ? BaseFileWriter.ofSameKeys(
                    bench.storage, copy, bench.shape(TABLE), base, bench.rewriteSettings(), workers)
                : BaseFileWriter.ofStoredRows(
                    bench.storage,
                    copy,
                    bench.shape(TABLE),
                    Optional.of(base),
                    bench.rewriteSettings(),
                    workers)) {
      writer.copy(base, leftOut, replaced, () -> replacement);
      writer.finish();
    }

    assertThat(Judge.rows(bench.folder.resolve("copy")))
        .map(row -> row.get("_hoodie_record_key") + "=" + row.get("n"))
        .isEqualTo(
            IntStream.range(0, 100_000)
                .filter(n -> !leftOut.get(n))
                .mapToObj(n -> "key-" + n + "=" + (n == REPLACED ? -1 : n))
                .toList());
    assertThat(List.of(0, REPLACED, 60_001, 99_999))
        .allMatch(n -> new KeyProbe(List.of("key-" + n)).mayMatch(bench.storage, "copy"));
    assertThat(
            Judge.footerEntries(bench.folder.resolve("copy"))
                .equals(Judge.footerEntries(bench.folder.resolve("base"))))
        .isEqualTo(keepsKeys);
  }

  private static GenericRecord row(long n) {
    return new GenericRecordBuilder(TABLE).set("n", n).build();
  }
}
