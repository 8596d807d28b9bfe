package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientConflictTest {
  private Scores scores;

  @BeforeEach
  void twoFilesInOnePartition(@TempDir Path folder) {
    scores = new Scores(folder);
    scores.write(Operation.BULK_INSERT, "1 a 1 x", "2 a 1 x");
    scores.write(Operation.BULK_INSERT, "3 a 1 x");
  }

  @Test
  void ofTwoUpsertsIntoOneFileTheSlowerFailsAndLeavesNothing() {
    TableClient slow = scores.clientInterruptedBy(() -> scores.upsert("2 a 2 quick"));

    assertThatThrownBy(() -> slow.write(Operation.UPSERT, Scores.rows("1 a 2 slow")))
        .isInstanceOf(WriteConflictException.class);

    assertAtRest("1 a 1 x", "2 a 2 quick", "3 a 1 x");
  }

  @Test
  void twoUpsertsOfOneNewKeyDoNotDoubleIt() {
    scores.table.set("hoodie.write.num.retries.on.conflict.failures", "1");

    scores
        .clientInterruptedBy(() -> scores.upsert("9 b 1 quick"))
        .write(Operation.UPSERT, Scores.rows("9 b 1 slow"));

    assertAtRest("1 a 1 x", "2 a 1 x", "3 a 1 x", "9 b 1 slow");
  }

  @Test
  void twoInsertsTopUpDifferentFiles() {
    scores
        .clientInterruptedBy(() -> scores.write(Operation.INSERT, "4 a 1 x"))
        .write(Operation.INSERT, Scores.rows("5 a 1 x"));

    assertAtRest("1 a 1 x", "2 a 1 x", "3 a 1 x", "4 a 1 x", "5 a 1 x");
  }

  @Test
  void aPlanOfHudisRefusesTheUpsert() {
    InstantTime plan = scores.table.scheduleAsHudi(scores.table.slices());
    List<String> before = scores.table.files();

    assertThatThrownBy(() -> scores.upsert("1 a 2 y"))
        .hasMessageContainingAll(plan.text(), "windrow cancel");

    assertThat(scores.table.files()).isEqualTo(before);
  }

  @Test
  void aWriteThatWasRolledBackWhileItSleptFailsAndDeletesItsLateFiles() {
    TableClient sleeper =
        scores.clientInterruptedBy(
            () -> {
              scores.table.clock().pass(Duration.ofMinutes(4));
              scores.upsert("3 a 2 y");
            });

    assertThatThrownBy(() -> sleeper.write(Operation.UPSERT, Scores.rows("1 a 2 y")))
        .hasMessageContaining("rolled back");

    assertAtRest("1 a 1 x", "2 a 1 x", "3 a 2 y");
  }

  /** From the failing step on, storage is lost for one call or, as after a kill, for good. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailureAtAnyStepLeavesTheOldRowsOrTheNew(boolean isForGood) {
    AtomicInteger calls = new AtomicInteger(1);
    for (int step = 0; calls.get() >= step; step++) {
      int failing = step;
      calls.set(0);
      List<String> before = scores.read();
      String[] rows = {"1 a " + step + " y", "9 b " + step + " y"};
      TableClient client =
          scores.client(
              (verb, path, hasLanded) -> {
                if (calls.getAndIncrement() == failing || (isForGood && calls.get() > failing)) {
                  throw new TransientException("Storage is gone.");
                }
              });

      Throwable failure = catchThrowable(() -> client.write(Operation.UPSERT, Scores.rows(rows)));

      if (failure == null) {
        assertThat(scores.read()).contains(rows).hasSize(4);
      } else if (!failure.getMessage().contains("unknown whether")) {
        assertThat(scores.read()).as("step %d", step).containsExactlyInAnyOrderElementsOf(before);
      }
      scores.table.clock().pass(Duration.ofHours(1));
    }
    scores.upsert("1 a 0 z", "9 b 0 z");
    OrphanSweeper.sweep(scores.table.open());

    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 0 z", "2 a 1 x", "3 a 1 x", "9 b 0 z");
    assertThat(scores.table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    // The markers of a completed commit harm nobody, and go when it is archived.
    assertThat(scores.table.strayFiles()).allMatch(path -> path.startsWith(".hoodie/.temp/"));
  }

  private void assertAtRest(String... rows) {
    assertThat(scores.read()).containsExactlyInAnyOrder(rows);
    assertThat(scores.table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(scores.table.strayFiles()).isEmpty();
  }

  @Test
  void aDeadWriteWithoutMarkersIsRolledBackByListing() {
    String dead = scores.upsert("1 a 2 dead", "9 b 2 dead").instant();
    scores.table.files().stream()
        .filter(path -> path.contains(dead) && path.endsWith(".commit"))
        .forEach(scores.table.open().storage()::delete);
    scores.table.clock().pass(Duration.ofDays(1));

    scores.upsert("3 a 2 y");

    assertThat(scores.table.files()).noneMatch(path -> path.endsWith(dead + ".parquet"));
    assertAtRest("1 a 1 x", "2 a 1 x", "3 a 2 y");
  }

  @Test
  void anUpsertFindsAKeyThatARollbackBroughtBackAfterItsLookup() {
    String delete = scores.write(Operation.DELETE, "3 a 1 x").instant();
    Runnable undo =
        () ->
            scores.table.files().stream()
                .filter(path -> path.contains(delete))
                .forEach(scores.table.open().storage()::delete);
    scores.table.set("hoodie.parquet.small.file.limit", "0");

    scores.clientOvertakenBy(undo).write(Operation.UPSERT, Scores.rows("3 a 2 y"));

    assertAtRest("1 a 1 x", "2 a 1 x", "3 a 2 y");
  }
}
