package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.read.ReadPlan;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.HandMadeLogs;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A read fails if a live file is lost, and never because a file has gone in good order. */
class MissingFilesTest {
  @TempDir Path root;

  private static List<FileSlice> read(TestTable table, Query query) {
    return ReadPlan.of(table.open(), query).selection().slices();
  }

  private static void delete(TestTable table, FileSlice slice) {
    table.open().storage().delete(slice.asInput().basePath());
  }

  private static void assertUnreadable(TestTable table, Query query, String path) {
    assertThatThrownBy(() -> read(table, query))
        .isInstanceOf(WindrowException.class)
        .hasMessageContainingAll(path, "missing", "Restore");
  }

  @Test
  void lostFileFailsOnlyTheReadsThatNeedIt() {
    TestTable table = new TestTable(root, TableVersion.NINE);
    InstantTime before = table.commit("b");
    InstantTime lost = table.commit("a");
    FileSlice slice = table.slices().get(0);
    delete(table, slice);

    assertUnreadable(table, Query.snapshot(), slice.asInput().basePath());
    assertUnreadable(table, Query.asOf(lost.text()), slice.asInput().basePath());
    assertThat(read(table, Query.asOf(before.text()))).hasSize(1);
    assertThat(read(table, Query.snapshot().inPartitions("city=b"))).hasSize(1);
    assertThat(read(table.set("windrow.read.allow.missing.files", "true"), Query.snapshot()))
        .hasSize(1);
  }

  @Test
  void olderVersionMayGoButDoesNotStandInForTheLatest() throws IOException {
    TestTable table = new TestTable(root, TableVersion.SIX).commits(1, "a");
    FileSlice first = table.slices().get(0);
    table.finishUpdate(first, table.beginUpdate(first));
    FileSlice second = table.slices().get(0);
    table.finishUpdate(second, table.beginUpdate(second));
    FileSlice third = table.slices().get(0);

    delete(table, first);
    assertThat(read(table, Query.snapshot())).containsExactly(third);
    delete(table, third);
    assertUnreadable(table, Query.snapshot(), third.asInput().basePath());
  }

  @Test
  void partitionThatListingsPassOverIsNamed() throws IOException {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(1, "a", "b");
    Files.delete(root.resolve("city=a/.hoodie_partition_metadata"));

    assertUnreadable(table, Query.snapshot(), ".hoodie_partition_metadata");
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void logsDoNotStandInForTheirBaseFileAndAGroupOfLogsIsMissedToo(TableVersion version)
      throws IOException {
    HandMadeLogs logs = new HandMadeLogs(root, version, Scores.PLAIN, "1 a 1 x");
    TestTable table = logs.scores.table;
    WriteStat log = logs.commit(HandMadeLogs.rows("2 a 1 x"));
    FileSlice slice = logs.slice();

    delete(table, slice);
    assertUnreadable(table, Query.snapshot(), slice.asInput().basePath());
    table.archiveAllButLast();
    assertThat(read(table, Query.snapshot())).hasSize(1);
    Files.delete(logs.pathOf(log));
    assertUnreadable(table, Query.snapshot(), log.path());
  }

  @Test
  void commitThatIsRolledBackDuringTheListingIsNoLoss() {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(1, "b");
    InstantTime undone = table.commit("a");
    Timeline timeline = table.timeline();
    List<FileSlice> slices = table.slices();
    Storage disk = table.open().storage();
    InvocationHandler rollingBack =
        (proxy, method, arguments) -> {
          if (method.getName().equals("list") && arguments[0].equals("city=a")) {
            disk.delete(timeline.pathOf(timeline.write(undone).orElseThrow().file()));
            delete(table, slices.get(0));
          }
          return method.invoke(disk, arguments);
        };
    Storage racing =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, rollingBack);
    Tables tables =
        new Tables(
            table.tables().settings(),
            location -> racing,
            table.clock(),
            table.tables().metadataTable());

    assertThat(ReadPlan.of(tables.open(root.toString()), Query.snapshot()).selection().slices())
        .containsExactly(slices.get(1));
  }
}
