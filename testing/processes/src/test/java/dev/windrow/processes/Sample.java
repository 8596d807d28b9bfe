package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.TableVersion;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A small table that one more commit makes due, with the rows that it must keep. */
final class Sample {
  private final TestTable table;
  private final String[] cities;
  private List<String> rows = List.of();

  /** Each city is a partition, and will be a task. */
  Sample(Path root, TableVersion version, String... cities) {
    this.cities = cities;
    this.table = new TestTable(root, version).commits(3, cities);
  }

  TestTable table() {
    return table;
  }

  Path root() {
    return table.root();
  }

  /** Makes the fourth commit. A snapshot's rows are the same at any stage of a clustering. */
  Sample makeDue() {
    table.commit(cities);
    rows = table.rows();
    assertThat(rows).hasSize(40 * cities.length);
    return this;
  }

  Sample cue(ScriptedRewrite.Cue cue) throws IOException {
    Files.createFile(cue.of(root()));
    return this;
  }

  void release(ScriptedRewrite.Cue cue) throws IOException {
    Files.delete(cue.of(root()));
  }

  long attempts() {
    return ScriptedRewrite.Cue.ATTEMPTS.of(root()).toFile().length();
  }

  void awaitAttempt() {
    Waiting.until("an executor starts on " + root(), () -> attempts() > 0);
  }

  List<String> timelineNames() {
    return table.timeline().entries().stream().map(entry -> entry.file().name()).toList();
  }

  /** One clustering has completed, kept every row and left nothing behind. */
  void awaitClustered() {
    Waiting.untilAsserted(
        () -> {
          assertThat(table.slices()).as(root().toString()).hasSize(cities.length);
          assertThat(table.timeline().pendingWrites()).isEmpty();
          assertThat(table.strayFiles()).isEmpty();
        });
    assertThat(table.timeline().completedWrites()).hasSize(5);
    assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(rows);
  }
}
