package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windrow.interop.Ports;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.TestClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a lock outside the table must do beside Hudi's own provider of it. */
abstract class RivalLockContract {
  static final Duration AMPLE = Duration.ofSeconds(60);

  @TempDir Path folder;

  /** The settings that choose this test's lock. */
  abstract Map<String, String> settings();

  abstract boolean hudiTakes() throws Exception;

  abstract void hudiReleases() throws Exception;

  /** Has Hudi take the lock from a holder that has gone silent. */
  abstract void hudiTakesOver() throws Exception;

  /** Leaves the lock to a Hudi writer that has died. */
  abstract void hudiDiesHolding() throws Exception;

  /** The setting that says where the server is, with a place where none is. */
  abstract Map.Entry<String, String> unreachable(int port);

  @Test
  void eachExcludesTheOther() throws Exception {
    try (Transaction held = Transaction.begin(table(), AMPLE)) {
      assertThat(hudiTakes()).isFalse();
      held.requireLock();
    }
    assertThat(hudiTakes()).isTrue();

    assertThatThrownBy(() -> Transaction.begin(table(), Duration.ZERO))
        .hasMessageContaining("Another process holds the table lock");

    hudiReleases();
    Transaction.begin(table(), AMPLE).close();
  }

  @Test
  void holderKeepsTheLockPastItsLease() {
    Table table = table(Platform.system(), "2s");

    try (Transaction held = Transaction.begin(table, AMPLE)) {
      assertThatThrownBy(() -> Transaction.begin(table, Duration.ofSeconds(3)))
          .hasMessageContaining("Another process holds");
      held.requireLock();
    }
  }

  /** A service never waits for as long as a lease at a time. */
  @Test
  void briefTriesOutlastADeadHolder() {
    Transaction dead = Transaction.begin(table(new TestClock(), "1s"), AMPLE);

    await()
        .atMost(AMPLE)
        .ignoreException(TransientException.class)
        .untilAsserted(() -> Transaction.begin(table(), Duration.ZERO).close());

    assertThatThrownBy(dead::requireLock).hasMessageContaining("took over the lock");
  }

  @Test
  void deadHudiWriterIsOutlasted() throws Exception {
    hudiDiesHolding();

    try (Transaction next = Transaction.begin(table(), AMPLE)) {
      next.requireLock();
    }
  }

  @Test
  void holderThatHasLostTheLockPublishesNothingAndLeavesItsSuccessorAlone() throws Exception {
    Table table = table(new TestClock(), "1s");
    InstantFile file = InstantFile.requested(new InstantTime("20240101000000000"), Action.COMMIT);

    try (Transaction paused = Transaction.begin(table, AMPLE)) {
      hudiTakesOver();
      assertThatThrownBy(() -> paused.publish(file, new byte[0]))
          .hasMessageContaining("took over the lock");
    }

    assertThat(table.readTimeline().instants()).isEmpty();
    assertThatThrownBy(() -> Transaction.begin(table(), Duration.ZERO))
        .hasMessageContaining("Another process holds");
    hudiReleases();
  }

  @Test
  void serverThatIsDownIsNamed() throws IOException {
    Map.Entry<String, String> place = unreachable(Ports.free(1).get(0));
    Table table = table().tables().with(Map.ofEntries(place)).open(folder.toString());

    assertThatThrownBy(() -> Transaction.begin(table, AMPLE))
        .isInstanceOf(TransientException.class)
        .hasMessageContainingAll("Cannot use the table lock", place.getValue());
  }

  Table table() {
    return table(Platform.system(), "20s");
  }

  Table table(Platform platform, String lease) {
    Map<String, String> settings = new HashMap<>(settings());
    settings.put(TableSettings.LEASE.key(), lease);
    return new BareTable(folder.toString(), Map.of()).open(settings, platform);
  }
}
