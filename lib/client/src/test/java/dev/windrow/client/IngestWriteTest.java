package dev.windrow.client;

import static dev.windrow.client.Ingestion.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.settings.ClientSettings;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.client.write.PositionConflictException;
import dev.windrow.client.write.RejectedRow;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rows of ingested commits, beside zombies and other workers. */
class IngestWriteTest {
  @TempDir Path folder;

  private Scores ordered(ClientSettings.TableType type) {
    return new Scores(folder, TableVersion.NINE, Scores.PLAIN.orderBy("ts"), type);
  }

  /** A worker that lets something happen just before it creates its first data file. */
  private static Ingestion pausedFor(Scores scores, IngestMode mode, Runnable meanwhile) {
    AtomicBoolean isDone = new AtomicBoolean();
    return new Ingestion(
        scores.table,
        mode,
        (verb, path, hasLanded) -> {
          if (path.endsWith(".parquet") && !isDone.getAndSet(true)) {
            meanwhile.run();
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "UPSERT"})
  void secondCopyDoublesNothingAndLeavesNothing(IngestMode mode) {
    Scores scores = new Scores(folder);
    Ingestion copy =
        pausedFor(
            scores,
            mode,
            () -> new Ingestion(scores.table, mode).commit(read(0, -1, 1), "1 a 1 x"));

    assertThatThrownBy(() -> copy.commit(read(0, -1, 2), "2 b 1 x"))
        .isInstanceOf(PositionConflictException.class)
        .hasMessageContaining("offset 1 for t-0");

    assertThat(scores.read()).containsExactly("1 a 1 x");
    assertThat(scores.table.strayFiles()).isEmpty();
    assertThat(scores.table.timeline().pendingWrites()).isEmpty();
  }

  @Test
  void successorRollsBackTheZombieAndNoOtherWorker() {
    Scores scores = new Scores(folder);
    Ingestion worker = new Ingestion(scores.table, IngestMode.APPEND);
    try (IngestWrite zombie = worker.target().begin(Scores.SCHEMA, Map.of(0, 0L));
        IngestWrite other = worker.target().begin(Scores.SCHEMA, Map.of(1, 0L))) {
      Ingestion.add(zombie, "1 a 1 x");
      Ingestion.add(other, "2 a 1 x");

      worker.commit(read(0, -1, 1), "1 a 1 x");
      other.commit(read(1, -1, 1));

      assertThat(scores.table.timeline().pendingWrites()).isEmpty();
      scores.table.archiveAllButLast();
      scores.table.clock().pass(Duration.ofSeconds(2));
      assertThatThrownBy(() -> Ingestion.add(zombie, "3 b 1 x"))
          .isInstanceOf(WriteConflictException.class);
      assertThat(scores.read()).containsExactlyInAnyOrder("1 a 1 x", "2 a 1 x");
    }
  }

  @ParameterizedTest
  @EnumSource
  void orderingDecidesBetweenTwoWorkersThatInsertOneKey(ClientSettings.TableType type) {
    Scores scores = ordered(type);
    Ingestion loser =
        pausedFor(
            scores,
            IngestMode.UPSERT,
            () ->
                new Ingestion(scores.table, IngestMode.UPSERT)
                    .commit(read(1, -1, 2), "1 a 5 won", "2 a 1 lost"));

    try (IngestWrite write = loser.begin("1 a 3 lost", "2 a 2 won")) {
      assertThatThrownBy(() -> write.commit(read(0, -1, 2)))
          .isInstanceOf(WriteConflictException.class);
      assertThat(write.canCommit()).isTrue();
      write.commit(read(0, -1, 2));
    }

    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 5 won", "2 a 2 won");
    assertThat(loser.offsets()).isEqualTo(Map.of(0, 2L, 1, 2L));
  }

  @ParameterizedTest
  @EnumSource
  void globalUpsertMovesRowsAndDeletesByKeyAlone(ClientSettings.TableType type) {
    Scores scores = ordered(type);
    Ingestion worker = new Ingestion(scores.table, IngestMode.GLOBAL_UPSERT);
    worker.commit(read(0, -1, 3), "1 a 5 x", "2 a 5 x", "3 a 5 x");

    worker.commit(
        read(0, 3, 8), "1 b 6 moved", "2 - 6 gone", "3 - 4 gone", "4 a 1 x", "4 - 2 gone");

    assertThat(scores.read()).containsExactlyInAnyOrder("1 b 6 moved", "3 a 5 x");
  }

  @Test
  void rowsThatCannotBeWrittenAreLeftOut() {
    Scores scores = ordered(ClientSettings.TableType.COPY_ON_WRITE);
    scores.upsert("0 old/deep 1 x");
    try (IngestWrite write = new Ingestion(scores.table, IngestMode.UPSERT).begin()) {
      List<RejectedRow> rejected =
          Ingestion.add(
              write,
              "- a 1 x",
              "1 a 1 x",
              "2 a - x",
              "3 a/.. 1 x",
              "4 a/b 1 x",
              "5 old 1 x",
              "6 " + ("c".repeat(200) + "/").repeat(4) + "c 1 x",
              "7 b 1 x");
      write.commit(read(0, -1, 8));

      assertThat(rejected).extracting(RejectedRow::row).containsExactly(0, 2, 3, 4, 5, 6);
      assertThat(rejected)
          .zipSatisfy(
              List.of("column id: the key", "column ts", "hidden", "inside", "inside", "700 bytes"),
              (row, cause) -> assertThat(row.cause()).contains(cause));
    }
    assertThat(scores.read()).containsExactlyInAnyOrder("0 old/deep 1 x", "1 a 1 x", "7 b 1 x");
  }

  @Test
  void workerCannotDropTheColumnThatAnotherAdded() {
    Scores scores = new Scores(folder);
    Ingestion worker = new Ingestion(scores.table, IngestMode.APPEND);
    List<Schema.Field> fields = new ArrayList<>();
    Scores.SCHEMA.getFields().forEach(field -> fields.add(new Schema.Field(field, field.schema())));
    fields.add(
        new Schema.Field(
            "more",
            Scores.SCHEMA.getField("note").schema(),
            null,
            Schema.Field.NULL_DEFAULT_VALUE));
    Schema wider = Schema.createRecord("score", null, null, false, fields);

    try (IngestWrite narrow = worker.begin("1 a 1 x");
        IngestWrite wide = worker.target().begin(wider, Map.of())) {
      wide.commit(read(1, -1, 1));
      narrow.commit(read(0, -1, 1));
    }

    assertThat(scores.client().schema()).isEqualTo(wider);
    assertThatThrownBy(worker::begin).isInstanceOf(WriteConflictException.class);
  }
}
