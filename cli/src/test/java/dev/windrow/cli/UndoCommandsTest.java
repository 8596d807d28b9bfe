package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoCommandsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"restore", "rollback"})
  void nothingGoesWithoutConsentAndThenJustWhatTheDryRunNamed(String command) {
    TestTable table = new TestTable(folder, TableVersion.SIX);
    InstantTime good = table.commit("oslo");
    assertThat(Invocation.of("savepoint", folder).out())
        .contains("Made savepoint " + good, "1 file");
    List<String> rows = table.rows();
    InstantTime bad = table.commit("lima");
    InstantTime target = command.equals("restore") ? good : bad;
    List<String> files = table.files();

    Invocation unasked = Invocation.of(command, folder, target);
    assertThat(unasked.status()).isEqualTo(1);
    assertThat(unasked.err()).contains(bad.text(), "1 completed write", "Add --yes");
    assertThat(Invocation.of(command, folder, target, "--dry-run").out())
        .contains("Would delete city=lima/");
    ObjectNode planned =
        (ObjectNode) Invocation.of(command, folder, target, "--dry-run", "--json").json();
    assertThat(table.files()).isEqualTo(files);

    assertThat(Invocation.of(command, folder, target, "--yes", "--json").json())
        .isEqualTo(planned.put("dryRun", false));
    assertThat(planned.at("/steps/0/instant").asText()).isEqualTo(bad.text());
    assertThat(table.rows()).isEqualTo(rows);
    assertThat(Invocation.of(command, folder, target).out()).startsWith("Nothing to");
  }

  @Test
  void savepointIsMadeAndDeletedOnceAndNeverByADryRun() {
    TestTable table = new TestTable(folder, TableVersion.SIX);
    Invocation.of("savepoint", folder).assertOneMessage(1, "no commit yet");
    InstantTime commit = table.commit("oslo");
    Invocation.of("savepoint", folder, "20200101000000000")
        .assertOneMessage(1, "no completed write");
    assertThat(Invocation.of("savepoint", folder, "--delete").status()).isEqualTo(2);

    assertThat(Invocation.of("savepoint", folder, "--dry-run").out()).startsWith("Would make");
    assertThat(
            Invocation.of("savepoint", folder, commit, "--json").json().path("created").asBoolean())
        .isTrue();
    assertThat(Invocation.of("savepoint", folder).out()).startsWith("There already is");
    assertThat(Invocation.of("savepoint", folder, commit, "--delete", "--dry-run").out())
        .startsWith("Would delete");
    assertThat(Invocation.of("savepoint", folder, commit, "--delete").out()).startsWith("Deleted");
    assertThat(Invocation.of("savepoint", folder, commit, "--delete").out())
        .startsWith("Nothing to delete");
  }
}
