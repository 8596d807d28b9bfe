package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.services.archival.Archiver;
import dev.windrow.services.cleaning.CleanPlanner;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import dev.windrow.testkit.TestTable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Work must grow no faster than its input. */
class GrowthTest {
  private static final String PARTITION = "city=a";

  private final List<String> listedFolders = new ArrayList<>();
  @TempDir Path root;

  /** The table, with these names added to its partition's listing. Listings are recorded. */
  private Table listing(TestTable table, List<StorageEntry> more) {
    Storage real = table.open().storage();
    Storage storage =
        (Storage)
            Proxy.newProxyInstance(
                Storage.class.getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> {
                  if (method.isDefault()) {
                    return InvocationHandler.invokeDefault(proxy, method, arguments);
                  }
                  if (!method.getName().equals("list")) {
                    return method.invoke(real, arguments);
                  }
                  String folder = (String) arguments[0];
                  listedFolders.add(folder);
                  return folder.equals(PARTITION)
                      ? Stream.concat(real.list(folder).stream(), more.stream()).toList()
                      : real.list(folder);
                });
    Tables tables = table.tables();
    return new Tables(tables.settings(), at -> storage, tables.platform(), tables.metadataTable())
        .open(table.location());
  }

  /** Work that is quadratic in the versions would take some ten billion steps. */
  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  @Tag("slow")
  void fileGroupWithVeryManyVersionsIsCleaned(TableVersion version) {
    int versions = 100_000;
    TestTable table =
        new TestTable(root, version).commits(3, "a").set("hoodie.clean.commits.retained", "1");
    List<StorageEntry> archived = new ArrayList<>();
    for (int index = 0; index < versions; index++) {
      InstantTime time = new InstantTime(Long.toString(20200101000000000L + index));
      archived.add(new StorageEntry(BaseFile.nameOf("f", "0-0-0", time), false, 1, 0));
      archived.add(new StorageEntry(LogFile.nameOf("f", time, 1, "0-0-0"), false, 1, 0));
    }
    Collections.reverse(archived);

    assertThat(new CleanPlanner(listing(table, archived)).propose(table.timeline()).files())
        .hasSize(2 * (versions - 1));
  }

  @Test
  void archivalReadsAWritesMarkersOnceForAllItsStrayFiles() {
    TestTable table = archivable();
    InstantTime write = table.commit("a");
    table.commits(5, "a");
    Markers markers = new Markers(table.open().storage(), write);
    List<StorageEntry> strays = new ArrayList<>();
    for (int index = 0; index < 30; index++) {
      strays.add(new StorageEntry(BaseFile.nameOf("f" + index, "0-0-0", write), false, 1, 0));
      markers.markCreated(PARTITION + "/" + strays.get(index).name());
    }

    assertThat(new Archiver(listing(table, strays)).dryRun().strayFiles()).hasSize(30);
    assertThat(listedFolders).filteredOn(folder -> folder.endsWith(write.text())).hasSize(1);
  }

  @Test
  @Tag("slow")
  void archivalListsAPartitionOnceForAllItsClusterings() {
    TestTable table = archivable();
    table.commit("a");
    for (int round = 0; round < 6; round++) {
      table.commit("a");
      List<String> replaced =
          table.slices().stream().map(slice -> slice.asInput().basePath()).toList();
      Steps.cluster(table);
      replaced.forEach(table.open().storage()::delete);
    }

    assertThat(new Archiver(listing(table, List.of())).dryRun().instants()).hasSize(10);
    // Once for replaced files, and once for stray ones.
    assertThat(listedFolders).filteredOn(PARTITION::equals).hasSize(2);
  }

  private TestTable archivable() {
    return new TestTable(root, TableVersion.NINE)
        .set("hoodie.clean.commits.retained", "1")
        .set("hoodie.keep.min.commits", "3")
        .set("hoodie.keep.max.commits", "4");
  }
}
