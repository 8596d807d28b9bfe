package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.windrow.client.Operation;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InlineServicesTest {
  private Scores scores;

  @BeforeEach
  void inlineAtThreeCommits(@TempDir Path folder) {
    scores = new ServedScores(folder);
    scores.table.set("hoodie.clustering.inline", "true");
    scores.table.set("hoodie.clustering.inline.max.commits", "3");
  }

  @Test
  void everyThirdCommitIsFollowedByAClustering() {
    List<Integer> files = new ArrayList<>();
    for (int id = 1; id <= 6; id++) {
      add(id);
      files.add(scores.table.slices().size());
    }
    assertThat(files).containsExactly(1, 2, 1, 2, 3, 1);
    assertThat(scores.read()).hasSize(6).doesNotHaveDuplicates();
    assertThat(scores.table.strayFiles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hoodie.clustering.inline", "hoodie.table.services.enabled"})
  void eitherSwitchTurnsItOff(String key) {
    scores.table.set(key, "false");
    IntStream.rangeClosed(1, 3).forEach(this::add);
    assertThat(scores.table.slices()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.clustering.plan.strategy.sort.columns, nowhere, nowhere",
    "windrow.clustering.execution.strategy, magic, magic",
    "windrow.kafka.bootstrap.servers, no-port, HOST:PORT"
  })
  void settingsThatCannotWorkRefuseTheFirstWrite(String key, String value, String message) {
    scores.table.set(key, value);
    List<String> before = scores.table.files();
    assertThatThrownBy(() -> add(1))
        .isInstanceOf(WindrowException.class)
        .hasMessageContaining(message);
    assertThat(scores.table.files()).isEqualTo(before);
  }

  @Test
  void aFailedClusteringLeavesTheCommitAndTheNextWriteTriesAgain() {
    add(1);
    add(2);
    scores
        .client(
            (verb, path, hasLanded) -> {
              if (path.endsWith(".clustering.requested")) {
                throw new TransientException("Storage is gone.");
              }
            })
        .write(Operation.BULK_INSERT, Scores.rows("3 a 1 x"));
    assertThat(scores.table.slices()).hasSize(3);

    add(4);
    assertThat(scores.table.slices()).hasSize(1);
    assertThat(scores.read()).hasSize(4);
  }

  /**
   * The committer sees the upsert's inflight file and yields, at each step of the upsert in turn.
   */
  @Test
  @Tag("slow")
  @Tag("thorough")
  void anUpsertGoesAheadWheneverACommitterEndsThePlanInItsWay(@TempDir Path folder) {
    AtomicInteger calls = new AtomicInteger(1);
    for (int step = 0; calls.get() > step; step++) {
      Scores fresh = new ServedScores(folder.resolve("t" + step));
      fresh.write(Operation.BULK_INSERT, "1 a 1 x");
      fresh.write(Operation.BULK_INSERT, "2 a 1 x");
      InstantTime plan = Steps.planAndExecute(fresh.table);
      int chosen = step;
      calls.set(0);
      fresh
          .client(
              (verb, path, hasLanded) -> {
                if (calls.getAndIncrement() == chosen) {

                  Throwable failure =
                      catchThrowable(() -> Steps.committer(fresh.table).advance(plan));
                  if (failure != null) {
                    assertThat(failure).hasMessageContaining("lock");
                  }
                  Steps.committer(fresh.table).clearUp(messages -> {});
                }
              })
          .write(Operation.UPSERT, Scores.rows("1 a 2 y"));

      assertThat(fresh.read()).as("step %d", step).containsExactlyInAnyOrder("1 a 2 y", "2 a 1 x");
      assertThat(fresh.table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    }
  }

  @Test
  void endingAnUnattendedPlanThatHasJustCompletedChangesNothing() {
    add(1);
    add(2);
    InstantTime plan = Steps.planAndExecute(scores.table);
    scores.table.clock().pass(Duration.ofMinutes(3));
    AtomicBoolean isDone = new AtomicBoolean();
    Tables tables =
        scores.table.tables(
            (verb, path, hasLanded) -> {
              if (path.endsWith("lock") && !isDone.getAndSet(true)) {
                Steps.committer(scores.table).advance(plan);
              }
            });

    new InlineServices().makeWay(tables.open(scores.table.location()), plan);

    assertThat(scores.table.timeline().isCompleted(plan)).isTrue();
    assertThat(scores.read()).hasSize(2);
  }

  private void add(int id) {
    scores.write(Operation.BULK_INSERT, id + " a 1 x");
  }
}
