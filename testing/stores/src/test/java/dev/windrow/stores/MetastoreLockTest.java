package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windrow.interop.Ports;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.TestClock;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The metastore is Hive 2.3.9's, and the rival is Hudi 1.2.0's provider. */
class MetastoreLockTest extends RivalLockContract {
  private static final String URIS = "hoodie.write.lock.hivemetastore.uris";

  private final LocalMetastore metastore = LocalMetastore.shared();
  private final String name = LocalMetastore.newTable();

  @Override
  Map<String, String> settings() {
    return metastore.lockSettings(name);
  }

  @Override
  boolean hudiTakes() throws IOException {
    return metastore.hudiTakes(name);
  }

  @Override
  void hudiReleases() throws IOException {
    metastore.hudiReleases(name);
  }

  @Override
  void hudiTakesOver() throws IOException {
    metastore.expireLocks();
    assertThat(hudiTakes()).isTrue();
  }

  @Override
  void hudiDiesHolding() throws IOException {
    assertThat(hudiTakes()).isTrue();
    assertThatThrownBy(() -> Transaction.begin(table(), Duration.ZERO))
        .isInstanceOf(TransientException.class);
    metastore.expireLocks();
  }

  @Override
  Map.Entry<String, String> unreachable(int port) {
    return Map.entry(URIS, "thrift://127.0.0.1:" + port);
  }

  /** A metastore may have no housekeeper, and Hudi's writers would then wait for ever. */
  @Test
  void servicesFreeTheLockOfADeadWindrowForHudi() throws IOException {
    Transaction unused = Transaction.begin(table(new TestClock(), "1s"), AMPLE);
    assertThat(hudiTakes()).isFalse();

    await().atMost(AMPLE).until(() -> OrphanSweeper.freeLock(table(), Duration.ZERO));

    assertThat(hudiTakes()).isTrue();
    assertThat(TableLocks.isHeldByWindrow(table())).isFalse();
  }

  @Test
  void secondServerStandsInForTheFirst() throws IOException {
    String both = unreachable(Ports.free(1).get(0)).getValue() + ", " + settings().get(URIS);

    try (Transaction held =
        Transaction.begin(
            table().tables().with(Map.of(URIS, both)).open(folder.toString()), AMPLE)) {
      assertThat(hudiTakes()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "uris, '', needs",
    "uris, http://host, thrift://HOST:PORT",
    "database, '', needs",
    "table, a''b, without quotes"
  })
  void settingThatLocatesNoLockIsRefused(String key, String value, String reason) {
    String setting = "hoodie.write.lock.hivemetastore." + key;

    assertThatThrownBy(
            () ->
                TableLocks.requireKnownProvider(
                    table().tables().with(Map.of(setting, value)).open(folder.toString())))
        .hasMessageContainingAll(setting, reason);
  }
}
