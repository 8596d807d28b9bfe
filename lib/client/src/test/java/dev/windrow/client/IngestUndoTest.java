package dev.windrow.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.client.write.PositionConflictException;
import dev.windrow.table.TableVersion;
import dev.windrow.table.position.Progress;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IngestUndoTest {
  @TempDir Path folder;

  @Test
  void ingestionResumesWhereTheRestoredCommitEnded() {
    Scores scores = new Scores(folder);
    Ingestion worker = new Ingestion(scores.table, IngestMode.APPEND);
    String saved = worker.commit(Ingestion.read(0, -1, 1), "1 a 1 x").instant();
    scores.client().savepoint();
    worker.commit(Ingestion.read(0, 1, 2), "2 a 1 x");

    assertThat(scores.client().restore(saved).offsets()).isEqualTo(Map.of("t-0", 1L));

    assertThatThrownBy(() -> worker.commit(Ingestion.read(0, 2, 3), "3 a 1 x"))
        .isInstanceOf(PositionConflictException.class);
    worker.commit(Ingestion.read(0, 1, 3), "2 a 1 x", "3 a 1 x");
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 1 x", "2 a 1 x", "3 a 1 x");
  }

  /**
   * Version 6 goes by instant time, and the earlier commit's checkpoint has the later's offsets.
   */
  @Test
  void offsetsOfAnUndoneCommitAreTakenOutOfOneThatCompletedAfterIt() {
    Scores scores = new Scores(folder, TableVersion.SIX, Scores.PLAIN);
    Ingestion worker = new Ingestion(scores.table, IngestMode.APPEND);
    String quick = overtake(worker, Ingestion.read(0, -1, 1));

    assertThat(scores.client().rollback(quick).offsets()).isEqualTo(Map.of("t-0", 1L));

    assertThat(worker.offsets()).isEqualTo(Map.of(0, 1L));
  }

  @Test
  void commitFromWhoseOffsetsAnotherReadOnStays() {
    Scores scores = new Scores(folder, TableVersion.SIX, Scores.PLAIN);
    String quick =
        overtake(new Ingestion(scores.table, IngestMode.APPEND), Ingestion.read(1, 1, 2));

    assertThatThrownBy(() -> scores.client().rollback(quick))
        .hasMessageContaining("ingestion could not go on");
  }

  /** Returns a commit of partition 1, which begins after a slow one and completes before it. */
  private static String overtake(Ingestion worker, Progress ofSlow) {
    try (IngestWrite slow = worker.begin("1 a 1 x")) {
      String quick =
          new Ingestion(worker.table(), IngestMode.APPEND)
              .commit(Ingestion.read(1, -1, 1), "2 b 1 x")
              .instant();
      // A pending write keeps the worker from restating the position in a further commit.
      try (IngestWrite other = worker.begin("3 a 1 x")) {
        assertThat(slow.commit(ofSlow).instant()).isLessThan(quick);
      }
      return quick;
    }
  }
}
