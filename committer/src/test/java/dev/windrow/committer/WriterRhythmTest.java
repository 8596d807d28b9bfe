package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.storage.Storage;
import dev.windrow.testkit.TestTable;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriterRhythmTest {
  @TempDir Path root;

  private TestTable writtenEveryFiveSeconds(TableVersion version) {
    TestTable table = new TestTable(root, version);
    for (int write = 0; write < 3; write++) {
      table.clock().pass(Duration.ofSeconds(5));
      table.commit("a");
    }
    return table;
  }

  /** The table on storage that, like an object store, has no rename. */
  private static boolean expectsWrite(TestTable table) {
    Storage real = table.open().storage();
    Storage store =
        (Storage)
            Proxy.newProxyInstance(
                Storage.class.getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) ->
                    method.getName().equals("supports") ? false : method.invoke(real, arguments));
    Tables tables = table.tables();
    Table remote =
        new Tables(tables.settings(), at -> store, tables.platform(), tables.metadataTable())
            .open(table.location());
    return WriterRhythm.expectsUnseenWrite(remote, remote.readTimeline());
  }

  @Test
  void nextWriteIsExpectedUntilTwiceTheUsualPauseHasPassed() {
    TestTable table = writtenEveryFiveSeconds(TableVersion.SIX);
    assertThat(expectsWrite(table)).isTrue();
    assertThat(WriterRhythm.expectsUnseenWrite(table.open(), table.timeline()))
        .as("with a rename")
        .isFalse();

    table.clock().pass(Duration.ofSeconds(20));

    assertThat(expectsWrite(table)).isFalse();
  }

  @Test
  void nothingIsExpectedWhileAWriteRuns() {
    TestTable table = writtenEveryFiveSeconds(TableVersion.SIX);
    table.begin("a");

    assertThat(expectsWrite(table)).isFalse();
  }

  @Test
  void nothingIsExpectedWhereTheNameHoldsTheCompletionTime() {
    assertThat(expectsWrite(writtenEveryFiveSeconds(TableVersion.NINE))).isFalse();
  }
}
