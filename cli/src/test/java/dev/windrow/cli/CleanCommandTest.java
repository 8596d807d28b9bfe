package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.Numbers;
import dev.windrow.table.TableVersion;
import dev.windrow.table.codec.Json;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanCommandTest {
  @TempDir Path folder;

  @Test
  void dryRunListsTheFilesAndBytesThatARunThenDeletes() {
    TestTable table = new TestTable(folder, TableVersion.SIX).commits(1, "oslo");
    FileSlice old = table.slices().get(0);
    table.finishUpdate(old, table.beginUpdate(old));
    String path = old.asInput().basePath();
    String keepOne = "hoodie.clean.fileversions.retained=1";

    assertThat(Invocation.of("clean", folder).out())
        .contains("Nothing to clean", "latest 10 commits, and the table has 2");
    assertThat(Invocation.of("clean", folder, "--dry-run", "--set", keepOne).out())
        .contains("Would delete 1 file", path, Numbers.grouped(old.baseBytes()));
    assertThat(table.files()).contains(path);

    JsonNode result =
        Json.parseObject(
            Invocation.of("clean", folder, "--json", "--set", keepOne).out().getBytes(UTF_8));

    assertThat(result.path("bytes").asLong()).isEqualTo(old.baseBytes());
    assertThat(result.path("clean").asText())
        .isEqualTo(table.timeline().with(Action.CLEAN).get(0).time().text());
    assertThat(table.files()).doesNotContain(path);
  }

  @Test
  void retentionOfNothingIsRefused() {
    Invocation.of("clean", folder, "--set", "hoodie.cleaner.commits.retained=0")
        .assertOneMessage(2, "hoodie.cleaner.commits.retained", "above 0");
  }
}
