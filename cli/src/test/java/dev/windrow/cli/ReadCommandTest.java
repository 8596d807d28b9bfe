package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadCommandTest {
  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void makeTable() throws IOException {
    table = folder.resolve("t");
    Path rows =
        Files.writeString(
            folder.resolve("rows.jsonl"),
            """
            {"id":1,"city":"oslo","n":5,"tags":["a"]}
            {"id":2,"city":"rome","n":6,"tags":[]}
            {"id":3,"city":"rome","n":null,"tags":["b","c"]}
            """);
    succeed("create", table, "--like", rows, "--key", "id", "--partition-by", "city");
    succeed("write", table, rows);
  }

  private static Invocation succeed(Object... arguments) {
    Invocation run = Invocation.of(arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  @Test
  void rowsAndCountsGoToStandardOutputAndWhatWasSkippedToStandardError() {
    Invocation run =
        succeed(
            "read",
            table,
            "--where",
            "city = 'rome'",
            "--where",
            "n > 0",
            "--columns",
            "id",
            "--format",
            "csv");

    assertThat(run.out()).isEqualTo("id\n2\n");
    assertThat(run.err().strip())
        .isEqualTo("Skipped 1 of 2 partitions, 0 of 1 file, 0 of 1 row group and 0 of 2 pages.");
    assertThat(succeed("read", table, "--count")).isEqualTo(new Invocation(0, "3\n", ""));
    assertThat(succeed("read", table, "--count", "--limit", 2).out()).isEqualTo("2\n");
    assertThat(succeed("read", table, "--limit", 2, "--format", "jsonl").out()).hasLineCount(2);
  }

  @Test
  void aCheckpointPassesUnprintedRowsOnlyWithAWord() {
    Path mark = folder.resolve("mark");

    assertThat(succeed("read", table, "--checkpoint-file", mark, "--limit", 2).err())
        .contains("stays where it was")
        .doesNotContain("Next");
    assertThat(succeed("read", table, "--checkpoint-file", mark, "--count").err())
        .contains("stays where it was");
    assertThat(mark).doesNotExist();
    assertThat(
            succeed("read", table, "--checkpoint-file", mark, "--where", "id = 1", "--limit", 2)
                .err())
        .contains("also passes the rows that --where left out", "Next checkpoint: ");
    assertThat(succeed("read", table, "--checkpoint-file", mark, "--count").out()).isEqualTo("0\n");
  }

  @Test
  void anExportIsANewFileOutsideTheTableThatWritesBack() throws IOException {
    Path file = folder.resolve("rows.parquet");
    Path copy = folder.resolve("copy");

    assertThat(
            succeed(
                    "read",
                    table,
                    "--where",
                    "id > 1",
                    "--columns",
                    "tags,n,id",
                    "--format",
                    "parquet",
                    "--output",
                    file)
                .err())
        .contains("Wrote 2 rows");
    succeed("create", copy, "--like", file, "--key", "id");
    succeed("write", copy, file);
    assertThat(succeed("read", copy, "--format", "jsonl").out().lines())
        .containsExactlyInAnyOrder(
            "{\"tags\":[],\"n\":6,\"id\":2}", "{\"tags\":[\"b\",\"c\"],\"n\":null,\"id\":3}");
    Path link = Files.createSymbolicLink(folder.resolve("link"), table);
    Map.of(
            file,
            "exists already",
            table.resolve("oslo/x.parquet"),
            "inside the table",
            link.resolve("x.parquet"),
            "inside the table",
            link.resolve("new/x.parquet"),
            "folder does not exist")
        .forEach(
            (target, cause) ->
                Invocation.of("read", table, "--format", "parquet", "--output", target)
                    .assertOneMessage(1, cause));
  }

  @Test
  void wrongFlagsAndFiltersAreStatusTwo() {
    Map.of(
            "--where=m=1",
            "no column m",
            "--limit=-1",
            "0 or more",
            "--format=parquet",
            "needs --output",
            "--output=x",
            "needs --format parquet")
        .forEach(
            (flag, cause) -> {
              Invocation run = Invocation.of("read", table, flag);
              assertThat(run.status()).isEqualTo(2);
              assertThat(run.err()).contains(cause);
            });
  }
}
