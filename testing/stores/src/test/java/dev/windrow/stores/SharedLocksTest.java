package dev.windrow.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windrow.interop.LocalZooKeeper;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.StoppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider;
import org.apache.hudi.client.transaction.lock.StorageBasedLockProvider;
import org.apache.hudi.common.lock.LockProvider;
import org.apache.hudi.exception.HoodieLockException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windrow and Hudi's own lock providers, given the same settings, exclude each other. */
class SharedLocksTest {
  private static final String NAMED = "ZookeeperBasedLockProvider";
  private static final String IMPLICIT = "ZookeeperBasedImplicitBasePathLockProvider";
  private static final Map<String, String> STORAGE_BASED =
      Map.of(TableSettings.LOCK_PROVIDER.key(), StorageBasedLockProvider.class.getName());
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

  @Test
  void fileSystemLock() throws Exception {
    Map<String, String> settings = TableLocks.writerSettings(local().open(Map.of()));

    assertExclusion(local().open(settings), folder.toString(), settings);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "chosen"})
  void zooKeeperLockByTableNameOrKey(String key) throws Exception {
    Map<String, String> settings = new HashMap<>(zooKeeper.lockSettings(NAMED));
    if (!key.isEmpty()) {
      settings.put("hoodie.write.lock.zookeeper.lock_key", key);
    }

    assertExclusion(local().open(settings), folder.toString(), settings);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PATH", "PATH/", "file:PATH", "file://PATH"})
  void implicitZooKeeperLockHoweverTheWriterSpellsThePath(String spelling) throws Exception {
    Map<String, String> settings = zooKeeper.lockSettings(IMPLICIT);

    assertExclusion(
        local().open(settings), spelling.replace("PATH", folder.toRealPath().toString()), settings);
  }

  @Test
  void implicitZooKeeperLockUnderTheWritersOwnNameForThePath() throws Exception {
    Map<String, String> settings = new HashMap<>(zooKeeper.lockSettings(IMPLICIT));
    settings.put(TableSettings.WRITER_PATH.key(), "/mounted/elsewhere");

    assertExclusion(local().open(settings), "/mounted/elsewhere", settings);
  }

  @Test
  void implicitZooKeeperLockOnS3() throws Exception {
    Table table = BareTable.onS3().open(zooKeeper.lockSettings(IMPLICIT));

    assertExclusion(table, table.location(), zooKeeper.lockSettings(IMPLICIT));
  }

  @ParameterizedTest
  @CsvSource({
    NAMED + ", '', needs hoodie.write.lock.zookeeper.base_path",
    NAMED + ", hudi, is no ZooKeeper path",
    NAMED + ", /hudi, needs hoodie.write.lock.zookeeper.url",
    IMPLICIT + ", '', needs hoodie.write.lock.zookeeper.url"
  })
  void lockThatItsSettingsDoNotLocateIsRefused(String provider, String basePath, String reason) {
    Table table =
        local()
            .open(
                Map.of(
                    TableSettings.LOCK_PROVIDER.key(),
                    TableLocks.HUDI_PACKAGE + provider,
                    "hoodie.write.lock.zookeeper.base_path",
                    basePath));

    assertThatThrownBy(() -> TableLocks.requireKnownProvider(table)).hasMessageContaining(reason);
  }

  @Test
  void holderLearnsThatItsZooKeeperSessionHasExpired() {
    Table table = local().open(zooKeeper.lockSettings(NAMED));

    try (Transaction paused = Transaction.begin(table, AMPLE)) {
      zooKeeper.expireSessions();
      try (Transaction successor = Transaction.begin(table, AMPLE)) {
        assertThatThrownBy(paused::requireLock).isInstanceOf(TransientException.class);
        paused.close();
        successor.requireLock();
      }
    }
  }

  @Test
  void zooKeeperThatIsDownIsNamedAndMayComeBack() throws Exception {
    Map<String, String> settings;
    try (LocalZooKeeper stopped = new LocalZooKeeper(folder.resolve("data"))) {
      settings = new HashMap<>(stopped.lockSettings(NAMED));
    }
    settings.put("hoodie.write.lock.zookeeper.connection_timeout_ms", "200");

    assertThatThrownBy(() -> Transaction.begin(local().open(settings), AMPLE))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining(
            "Cannot reach ZooKeeper at " + settings.get("hoodie.write.lock.zookeeper.url"));
  }

  @Test
  void storageBasedLockIsTheDefaultOnS3() throws Exception {
    Table table = BareTable.onS3().open(Map.of());

    assertThat(TableLocks.writerSettings(table)).isEqualTo(STORAGE_BASED);
    assertExclusion(table, table.location(), STORAGE_BASED);
  }

  @Test
  void hudiTakesOverAStorageLeaseThatRanOutAndItsOldHolderLeavesItAlone() throws Exception {
    BareTable bare = BareTable.onS3();
    Table behind = bare.open(STORAGE_BASED, new StoppedClock(Instant.now().minusSeconds(3600)));

    try (Transaction paused = Transaction.begin(behind, Duration.ZERO);
        LockProvider<?> hudi = HudiLocks.of(bare.location(), STORAGE_BASED)) {
      assertThat(takes(hudi, AMPLE)).isTrue();
      assertThatThrownBy(paused::requireLock).hasMessageContaining("took over the lock");
      paused.close();
      assertHeldByAnother(bare.open(STORAGE_BASED));
    }
  }

  @Test
  void storageLeaseIsRenewedWhileItIsHeld() {
    Table table = BareTable.onS3().open(Map.of(TableSettings.LEASE.key(), "5s"));
    Supplier<String> lease =
        () ->
            new String(table.storage().read(".hoodie/.locks/table_lock.json").orElseThrow(), UTF_8);

    try (Transaction held = Transaction.begin(table, Duration.ZERO)) {
      String first = lease.get();
      await().atMost(AMPLE).until(() -> !lease.get().equals(first));
      assertThat(lease.get()).contains("\"expired\":false");
    }
    assertThat(lease.get()).contains("\"expired\":true");
  }

  @Test
  void damagedStorageLockIsNamedAndLeftAlone() {
    Table table = BareTable.onS3().open(Map.of());
    table.storage().createIfAbsent(".hoodie/.locks/table_lock.json", "{\"owner\":".getBytes(UTF_8));

    assertThatThrownBy(() -> Transaction.begin(table, AMPLE))
        .hasMessageContaining("table_lock.json is not in Hudi's format");
  }

  @Test
  void fileSystemLockOnS3IsRefused() {
    Table table =
        BareTable.onS3()
            .open(
                Map.of(
                    TableSettings.LOCK_PROVIDER.key(),
                    FileSystemBasedLockProvider.class.getName()));

    assertThatThrownBy(() -> TableLocks.requireKnownProvider(table))
        .hasMessageContaining("excludes nobody on S3");
  }

  private BareTable local() {
    return new BareTable(folder.toString(), Map.of());
  }

  private static void assertExclusion(Table table, String writersPath, Map<String, String> settings)
      throws Exception {
    try (LockProvider<?> hudi = HudiLocks.of(writersPath, settings)) {
      try (Transaction held = Transaction.begin(table, AMPLE)) {
        assertThat(takes(hudi, Duration.ofMillis(50))).isFalse();
        held.requireLock();
      }
      assertThat(takes(hudi, AMPLE)).isTrue();
      assertHeldByAnother(table);
      hudi.unlock();
      Transaction.begin(table, AMPLE).close();
    }
  }

  private static void assertHeldByAnother(Table table) {
    assertThatThrownBy(() -> Transaction.begin(table, Duration.ZERO))
        .hasMessageContaining("Another process holds the table lock");
  }

  private static boolean takes(LockProvider<?> hudi, Duration wait) throws InterruptedException {
    try {
      return hudi.tryLock(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (HoodieLockException refused) {
      assertThat(refused).hasMessageContaining("FAILED_TO_ACQUIRE").hasNoCause();
      return false;
    }
  }
}
