package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArchiveCommandTest {
  @TempDir Path root;

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void archivesUpToAHoldAndListsWhatItArchived(TableVersion version) {
    TestTable table = new TestTable(root, version).commits(3, "a");
    JsonNode before = Invocation.of("timeline", root, "--json").json().get("instants");
    InstantTime plan = table.scheduleAsHudi(table.slices());
    table.commit("b");
    List<String> files = table.files();

    assertThat(archive("--dry-run").out())
        .contains(
            before.at("/0/instant").asText(),
            "Would archive 2 instants",
            plan + " is still pending");
    assertThat(table.files()).isEqualTo(files);
    assertThat(Invocation.of("timeline", root, "--archived").out())
        .startsWith("The archive is empty.");

    JsonNode result = archive("--json").json();

    assertThat(result.get("archived")).hasSize(2);
    assertThat(result.at("/heldBy/kind").asText()).isEqualTo("PENDING_INSTANT");
    assertThat(Invocation.of("timeline", root, "--archived", "--json").json().get("instants"))
        .containsExactly(before.get(0), before.get(1));
    assertThat(archive("--dry-run").out())
        .startsWith("Nothing to archive, with 2 commits on the timeline. Archival stops at");
  }

  private Invocation archive(String flag) {
    return Invocation.of(
        "archive",
        root,
        flag,
        "--set",
        "hoodie.keep.min.commits=1",
        "--set",
        "hoodie.keep.max.commits=1",
        "--set",
        "hoodie.clean.policy=KEEP_LATEST_FILE_VERSIONS");
  }
}
