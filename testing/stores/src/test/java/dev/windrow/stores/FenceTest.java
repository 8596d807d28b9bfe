package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.StoppedClock;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A process that is paused before any one of its S3 requests cannot act after its successor has
 * looked.
 */
class FenceTest {
  private static final InstantFile FILE =
      InstantFile.requested(new InstantTime("20240101000000000"), Action.COMMIT);

  @Test
  void timelineFileAppearsBeforeTheNextHolderLooksOrNever() {
    List<Boolean> seen = new ArrayList<>();
    for (boolean paused = true; paused; ) {
      BareTable bare = BareTable.onS3();
      Table table = bare.open(Map.of(), new StoppedClock(Instant.now()));
      Table later = bare.open(Map.of(), new StoppedClock(Instant.now().plusSeconds(3600)));
      Runnable successor =
          () -> {
            try (Transaction next = Transaction.begin(later, Duration.ZERO)) {
              seen.add(isPublished(later));
            }
          };

      try (Transaction old = Transaction.begin(table, Duration.ZERO)) {
        paused =
            Pause.before(seen.size(), successor, mayFail(() -> old.publish(FILE, new byte[] {1})));
      }

      assertThat(isPublished(table))
          .as("request %d", seen.size())
          .isEqualTo(!paused || seen.get(seen.size() - 1));
      assertThat(SeaweedFs.shared().openUploads(bare.location())).isEmpty();
    }
    assertThat(seen).contains(true, false).isSorted();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void stagedFileArrivesBeforeItsFolderIsDeletedOrNever(boolean isUpload) throws IOException {
    List<Boolean> seen = new ArrayList<>();
    for (boolean paused = true; paused; ) {
      Storage storage = BareTable.onS3().open(Map.of()).storage();
      try (OutputStream out =
          isUpload
              ? storage.stage("attempts/0.staged", "p/file")
              : storage.create("attempts/0.staged")) {
        out.write(1);
      }
      Runnable rollback =
          () -> {
            storage.deleteTree("attempts");
            seen.add(storage.exists("p/file"));
          };

      paused =
          Pause.before(
              seen.size(),
              rollback,
              mayFail(() -> storage.moveIfAbsent("attempts/0.staged", "p/file")));

      assertThat(storage.exists("p/file"))
          .as("request %d", seen.size())
          .isEqualTo(!paused || seen.get(seen.size() - 1));
      assertThat(storage.list("attempts")).isEmpty();
    }
    assertThat(seen).contains(true, false).isSorted();
  }

  private static boolean isPublished(Table table) {
    return !table.readTimeline().instants().isEmpty();
  }

  private static Runnable mayFail(Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (TransientException fencedOut) {
        // What the paused process is told does not matter, only what it has changed.
      }
    };
  }
}
