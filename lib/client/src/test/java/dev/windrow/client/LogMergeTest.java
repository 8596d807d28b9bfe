package dev.windrow.client;

import static dev.windrow.testkit.HandMadeLogs.delete;
import static dev.windrow.testkit.HandMadeLogs.partial;
import static dev.windrow.testkit.HandMadeLogs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.InputFile;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteJob;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.Rewriter;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.slice.MergeCounts;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.log.DeleteBlock;
import dev.windrow.table.log.LogBlock;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.testkit.HandMadeLogs;
import dev.windrow.testkit.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What each kind of block does to a slice, in a read and in each way of rewriting it. */
@Tag("slow")
class LogMergeTest {
  private static final TableSpec BY_TS = Scores.PLAIN.orderBy("ts");

  @TempDir Path folder;

  /** Known fault 26. */
  @ParameterizedTest
  @CsvSource({"true,1 a 5 tie", "false,1 a - null"})
  void theTablesModeDecidesWhereverTheLogsAreCompacted(boolean byEventTime, String winner) {
    HandMadeLogs logs =
        new HandMadeLogs(
            folder, TableVersion.NINE, byEventTime ? BY_TS : Scores.PLAIN, "1 a 2 base");
    for (HandMadeLogs.Block block :
        List.of(
            rows("1 a 5 x"),
            rows("1 a 1 x"),
            rows("1 a 3 x"),
            rows("1 a 5 tie"),
            delete("1", 4),
            rows("1 a - null"))) {
      logs.commit(block);
      assertEveryWayGives(logs, logs.scores.read().toArray(String[]::new));
    }
    assertThat(logs.scores.read()).containsExactly(winner);
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void deletesGoByTheirOrderingValues(TableVersion version) {
    HandMadeLogs logs =
        new HandMadeLogs(
            folder, version, BY_TS, "1 a 5 x", "2 a 5 x", "3 a 5 x", "4 a 5 x", "5 a 5 x",
            "6 a 5 x");
    logs.commit(
        delete("1", DeleteBlock.always()),
        delete("2", 5),
        delete("3", 4),
        delete("4", 9),
        rows("5 a 5 gone", "6 a 4 gone", "7 a 1 new"),
        delete("8", 1));
    logs.commit(rows("4 a 8 late"));

    // Hudi 0.15 ranks a delete block neither against the base file nor against later rows.
    assertEveryWayGives(
        logs,
        version == TableVersion.SIX
            ? new String[] {"4 a 8 late", "6 a 5 x", "7 a 1 new"}
            : new String[] {"3 a 5 x", "6 a 5 x", "7 a 1 new"});
    logs.commit(rows("4 a 8 late"));
    assertThat(logs.scores.read().contains("4 a 8 late")).isEqualTo(version == TableVersion.SIX);
  }

  @Test
  void partialRowsTakeTheirOtherColumnsFromEarlierVersions() {
    HandMadeLogs logs =
        new HandMadeLogs(
            folder,
            TableVersion.NINE,
            BY_TS,
            "1 a 1 base",
            "2 a 1 base",
            "3 a 9 base",
            "4 a 1 base");
    logs.commit(
        partial(List.of("ts", "note"), "1 - 2 first", "3 - 2 stale", "5 - 2 alone"),
        rows("2 a 2 whole"));
    logs.commit(partial(List.of("ts"), "1 - 3 -", "2 - 3 -", "4 - 3 -"));

    assertEveryWayGives(
        logs, "1 a 3 first", "2 a 3 whole", "3 a 9 base", "4 a 3 base", "- - 2 alone");
  }

  @Test
  void aParquetBlockIsReadLikeABaseFile(@TempDir Path other) throws IOException {
    HandMadeLogs source =
        new HandMadeLogs(other, TableVersion.NINE, BY_TS, "1 a 2 parquet", "3 a 1 parquet");
    HandMadeLogs logs = new HandMadeLogs(folder, TableVersion.NINE, BY_TS, "1 a 1 x", "2 a 1 x");
    logs.commit(
        new HandMadeLogs.Block(
            LogBlock.Type.PARQUET_DATA,
            Map.of(),
            Files.readAllBytes(other.resolve(source.slice().asInput().basePath()))));

    assertEveryWayGives(logs, "1 a 2 parquet", "2 a 1 x", "3 a 1 parquet");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void aLogCompactionStandsBeforeTheWritesThatItMissed(TableVersion version) {
    HandMadeLogs logs = new HandMadeLogs(folder, version, Scores.PLAIN, "1 a 1 base");
    logs.commit(rows("1 a 1 first"));
    logs.commit(rows("1 a 1 second"));
    WriteStat slow = logs.write(logs.begin(), rows("1 a 1 slow"));
    WriteStat compacted = logs.compactLogs();
    logs.complete(slow);
    logs.complete(compacted);

    assertThat(logs.merged(MergedSlice::counts).logBlocks()).isEqualTo(2);
    assertEveryWayGives(logs, "1 a 1 slow");
    assertThat(logs.merged(MergedSlice::counts).logBlocks()).isEqualTo(1);
  }

  /** Known fault 2. */
  @Test
  void aSliceCanLoseAllItsRows() {
    HandMadeLogs logs =
        new HandMadeLogs(folder, TableVersion.NINE, Scores.PLAIN, "1 a 1 x", "2 a 1 x");
    logs.scores.write(Operation.DELETE, "1 a 1 x", "2 a 1 x");

    assertThat(logs.<List<InputFile>>merged(slice -> slice.asInputs("scratch"))).isEmpty();
    assertEveryWayGives(logs);
  }

  @Test
  void aSliceCanHaveNoBaseFile() {
    HandMadeLogs logs = new HandMadeLogs(folder, TableVersion.NINE, Scores.PLAIN, "1 a 1 x");
    logs.commit(rows("2 a 1 x", "3 a 1 x"));
    logs.scores.table.open().storage().delete(logs.slice().asInput().basePath());
    logs.scores.table.archiveAllButLast(); // No active commit lists the base file.

    Commit commit = logs.scores.upsert("2 a 2 y");

    assertThat(commit.updated()).isEqualTo(1);
    assertThat(logs.scores.read(Query.snapshot().readOptimized())).isEmpty();
    assertEveryWayGives(logs, "2 a 2 y", "3 a 1 x");
  }

  @Test
  void logsFarLargerThanMemorySpill() {
    HandMadeLogs logs =
        new HandMadeLogs(folder, TableVersion.NINE, BY_TS, numbered(0, 600, "1 base"));
    String wide = "w".repeat(1500);
    logs.commit(rows(numbered(200, 1000, "3 " + wide)));
    logs.commit(rows(numbered(100, 300, "2 y")), rows(numbered(900, 1000, "3 gone")));
    logs.scores
        .table
        .set("windrow.rewrite.memory", "256KiB")
        .set("windrow.rewrite.spill.dir", folder.resolve(".spill").toString());

    assertThat(logs.merged(MergedSlice::counts))
        .extracting(MergeCounts::inserts, MergeCounts::updates, MergeCounts::logRecords)
        .containsExactly(300L, 500L, 1100L);
    assertThat(folder.resolve(".spill")).isEmptyDirectory();
    assertEveryWayGives(
        logs,
        Stream.of(
                numbered(0, 100, "1 base"),
                numbered(100, 200, "2 y"),
                numbered(200, 900, "3 " + wide))
            .flatMap(Stream::of)
            .toArray(String[]::new));
  }

  @Test
  void aCustomMergerAndAnHFileBlockAreRefusedByName() throws IOException {
    HandMadeLogs logs = new HandMadeLogs(folder, TableVersion.NINE, Scores.PLAIN, "1 a 1 x");
    logs.commit(new HandMadeLogs.Block(LogBlock.Type.HFILE_DATA, Map.of(), new byte[0]));
    assertThatThrownBy(logs.scores::read).hasMessageContaining("HFILE_DATA");

    logs.scores.declare("hoodie.compaction.payload.class=com.example.Summing");
    assertThatThrownBy(() -> logs.merged(MergedSlice::counts))
        .hasMessageContaining("com.example.Summing");
  }

  /** It ends with a completed log compaction. */
  private static void assertEveryWayGives(HandMadeLogs logs, String... rows) {
    Table table = logs.scores.table.open();
    FileShape shape = new FileShape(Scores.SCHEMA, true, Map.of());
    assertThat(logs.scores.read()).as("read").containsExactlyInAnyOrder(rows);
    assertThat(logs.merged(MergedSlice::counts).rows()).isEqualTo(rows.length);

    WrittenFile compacted =
        logs.merged(slice -> slice.writeBaseFile(new OutputFile(".out/compacted", "c")));
    assertThat(rowsIn(List.of(compacted), table, shape))
        .as("compacted")
        .containsExactlyInAnyOrder(rows);

    RewriteJob job =
        new RewriteJob(
            table.storage(),
            logs.merged(slice -> slice.asInputs(".out/scratch")),
            shape,
            RowOrder.NONE,
            1,
            1 << 30,
            number -> new OutputFile(".out/clustered", "c"));
    assertThat(
            rowsIn(
                new Rewriter(RewriteSettings.from(table.settings()))
                    .rewrite(job, (done, total) -> {}),
                table,
                shape))
        .as("clustered")
        .containsExactlyInAnyOrder(rows);

    logs.complete(logs.compactLogs());
    assertThat(logs.scores.read()).as("after log compaction").containsExactlyInAnyOrder(rows);
  }

  private static List<String> rowsIn(List<WrittenFile> files, Table table, FileShape shape) {
    List<String> rows = new ArrayList<>();
    try (RewriteThreads workers = new RewriteThreads(1)) {
      for (WrittenFile written : files) {
        BaseFileReader file = new BaseFileReader(table.storage(), written.file().path(), shape);
        RecordAssembler records =
            new RecordAssembler(
                file.load(new RowRange(0, file.rows()), file.schema().leaves(), workers),
                Scores.SCHEMA);
        LongStream.range(0, file.rows()).forEach(row -> rows.add(Scores.text(records.next())));
      }
    }
    return rows;
  }

  private static String[] numbered(int first, int end, String rest) {
    return IntStream.range(first, end).mapToObj(id -> id + " a " + rest).toArray(String[]::new);
  }
}
