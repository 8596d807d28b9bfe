package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.interop.LocalZooKeeper;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.LockProvider;
import dev.windrow.table.transaction.TableLock;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.table.transaction.Transaction;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every lock provider must do. A provider that this test cannot set up fails it. */
class LockContractTest {
  private static final Duration AMPLE = Duration.ofSeconds(60);

  private static LocalZooKeeper zooKeeper;

  @TempDir Path folder;

  @BeforeAll
  static void startZooKeeper(@TempDir Path data) throws Exception {
    zooKeeper = new LocalZooKeeper(data);
  }

  @AfterAll
  static void stopZooKeeper() {
    zooKeeper.close();
  }

  static Iterable<LockProvider> providers() {
    return ServiceLoader.load(LockProvider.class);
  }

  @ParameterizedTest
  @MethodSource("providers")
  void holderExcludesOthersUntilItCloses(LockProvider provider) {
    LockProvider.Lock lock = provider.lockOf(tableFor(provider));

    try (TableLock held = lock.acquire(AMPLE)) {
      assertThatThrownBy(() -> lock.acquire(Duration.ZERO))
          .isInstanceOf(TransientException.class)
          .hasMessageContaining("Another process holds the table lock");
      assertThat(held.isStillHeld()).isTrue();
    }
    lock.acquire(AMPLE).close();
  }

  @ParameterizedTest
  @MethodSource("providers")
  void secondCloseLeavesTheNextHolderAlone(LockProvider provider) {
    LockProvider.Lock lock = provider.lockOf(tableFor(provider));
    TableLock first = lock.acquire(AMPLE);
    first.close();

    try (TableLock next = lock.acquire(AMPLE)) {
      first.close();
      assertThat(next.isStillHeld()).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("providers")
  void writerSettingsAreDeclaredAndLeadToTheSameLock(LockProvider provider) {
    Table table = tableFor(provider);
    Map<String, String> advised = new HashMap<>(TableLocks.writerSettings(table));
    Table writer = table.tables().with(advised).open(table.location());

    try (TableLock held = provider.lockOf(table).acquire(AMPLE)) {
      assertThatThrownBy(() -> Transaction.begin(writer, Duration.ZERO))
          .hasMessageContaining("Another process holds the table lock");
      assertThat(held.isStillHeld()).isTrue();
    }
    assertThat(advised.remove(TableSettings.LOCK_PROVIDER.key())).endsWith(provider.name());
    assertThat(advised.keySet())
        .isSubsetOf(provider.settings().stream().map(Setting::key).toList());
  }

  private Table tableFor(LockProvider provider) {
    Map<String, String> named =
        Map.of(TableSettings.LOCK_PROVIDER.key(), TableLocks.HUDI_PACKAGE + provider.name());
    BareTable local = new BareTable(folder.toString(), Map.of());
    return switch (provider.name()) {
      case "FileSystemBasedLockProvider" -> local.open(named);
      case "StorageBasedLockProvider" -> BareTable.onS3().open(named);
      case "ZookeeperBasedLockProvider", "ZookeeperBasedImplicitBasePathLockProvider" ->
          local.open(zooKeeper.lockSettings(provider.name()));
      case Moto.NAMED, Moto.IMPLICIT -> local.open(Moto.shared().lockSettings(provider.name()));
      case "org.apache.hudi.hive.transaction.lock.HiveMetastoreBasedLockProvider" ->
          local.open(LocalMetastore.shared().lockSettings(LocalMetastore.newTable()));
      default -> throw new AssertionError("The lock contract does not cover " + provider.name());
    };
  }
}
