package dev.windrow.table.timeline;

import static dev.windrow.table.FakeTable.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.FakeTable;
import dev.windrow.table.TableVersion;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineListingTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listingThatAnArchiverOvertookIsMadeAgain(boolean sawOldestCompleted) {
    FakeTable table = new FakeTable(root, TableVersion.SIX);
    IntStream.rangeClosed(1, 3).forEach(table::commit);
    Storage disk = table.storage();
    List<StorageEntry> torn =
        disk.list(".hoodie").stream()
            .filter(
                entry ->
                    !entry.name().startsWith(at(2).text())
                        && (sawOldestCompleted || !entry.name().equals(at(1) + ".commit")))
            .toList();
    disk.list(".hoodie").stream()
        .map(StorageEntry::name)
        .filter(name -> name.compareTo(at(3).text()) < 0)
        .forEach(name -> disk.delete(".hoodie/" + name));
    Deque<List<StorageEntry>> first = new ArrayDeque<>(List.of(torn));
    Storage overtaken =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (self, method, arguments) ->
                    method.getName().equals("list") && !first.isEmpty()
                        ? first.remove()
                        : method.invoke(disk, arguments));

    Timeline timeline = Timeline.read(overtaken, ".hoodie", plan -> Optional.empty());

    assertThat(List.of(at(1), at(2), at(3))).allMatch(timeline::isCommitted);
  }
}
