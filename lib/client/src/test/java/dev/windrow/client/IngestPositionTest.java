package dev.windrow.client;

import static dev.windrow.client.Ingestion.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.client.write.PositionConflictException;
import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Position;
import dev.windrow.table.position.Progress;
import dev.windrow.table.position.UnusablePositionException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Where ingestion resumes, whatever else has happened to the timeline. */
class IngestPositionTest {
  private static final String FIRST_KEY = "deltastreamer.checkpoint.key";
  private static final String SECOND_KEY = "streamer.checkpoint.key.v2";

  @TempDir Path folder;

  private Ingestion worker(TableVersion version) {
    return new Ingestion(new Scores(folder, version, Scores.PLAIN).table, IngestMode.APPEND);
  }

  /** Commits 1:5 and then, under an earlier instant, 0:3. Gives the instant of the former. */
  private static InstantTime overtake(Ingestion worker) {
    try (IngestWrite slow = worker.begin("1 a 1 x")) {
      Commit quick = worker.commit(read(1, 2, 5), "2 a 1 x");
      // A pending write keeps the worker from restating the position.
      try (IngestWrite other = worker.begin("3 a 1 x")) {
        slow.commit(read(0, -1, 3));
      }
      return new InstantTime(quick.instant());
    }
  }

  @ParameterizedTest
  @CsvSource({"SIX, " + FIRST_KEY, "EIGHT, " + SECOND_KEY, "NINE, " + SECOND_KEY})
  void offsetsOfAllWorkersAreStoredUnderStreamersKey(TableVersion version, String key) {
    Ingestion worker = worker(version);

    worker.commit(read(10, -1, 7), "1 a 1 x");
    worker.commit(read(2, -1, 4));

    assertThat(worker.lastExtra())
        .containsOnlyKeys(key, IngestNotes.KEY, "schema")
        .containsEntry(key, "t,2:4,10:7");
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void overtakenPositionOutlastsAnyArchival(TableVersion version) {
    Ingestion worker = worker(version);
    worker.commit(read(1, -1, 2));
    overtake(worker);
    assertThat(worker.offsets()).isEqualTo(Map.of(0, 3L, 1, 5L));
    assertThat(IngestNotes.latest(worker.table().timeline()).orElseThrow().order().sequence())
        .isEqualTo(3);

    worker.table().archiveAllButLast();
    assertThat(worker.lastExtra()).containsValue("t,1:5");
    assertThat(worker.offsets()).isEqualTo(Map.of(0, 3L, 1, 5L));

    Archives.write(
        worker.table(),
        Action.REPLACE_COMMIT,
        new CommitMetadata(
            CommitMetadata.CLUSTER, List.of(), List.of(), Map.of(FIRST_KEY, "t,1:1")));
    worker.table().archiveAllButLast();
    assertThat(worker.offsets()).isEqualTo(Map.of(0, 3L, 1, 5L));

    worker.target().restateForStreamer();
    worker.target().restateForStreamer();
    assertThat(worker.lastExtra()).containsValue("t,0:3,1:5");
    assertThat(worker.table().timeline().completedWrites()).hasSize(2);
  }

  @Test
  void overtakenCommitIsRestatedForStreamer() {
    Ingestion worker = worker(TableVersion.NINE);
    try (IngestWrite slow = worker.begin("1 a 1 x")) {
      worker.commit(read(1, -1, 5), "2 a 1 x");
      slow.commit(read(0, -1, 3));
    }

    assertThat(worker.lastExtra()).containsEntry(SECOND_KEY, "t,0:3,1:5");
  }

  @Test
  void undoneCommitTakesItsOffsetsAlong() {
    Ingestion worker = worker(TableVersion.NINE);
    worker.commit(read(1, -1, 2));
    InstantTime quick = overtake(worker);

    Timeline timeline = worker.table().timeline();
    timeline
        .write(quick)
        .orElseThrow()
        .entries()
        .forEach(entry -> worker.table().open().storage().delete(timeline.pathOf(entry.file())));

    assertThat(worker.offsets()).isEqualTo(Map.of(0, 3L, 1, 2L));
    worker.commit(read(1, 2, 6));
    assertThat(worker.offsets()).isEqualTo(Map.of(0, 3L, 1, 6L));
  }

  @Test
  void streamersFlagsAreRepeatedAndObeyed() {
    Ingestion worker = worker(TableVersion.NINE);
    Archives.commit(
        worker.table(), Map.of(FIRST_KEY, "t,0:9", "deltastreamer.checkpoint.reset_key", "t,0:1"));
    worker.commit(read(0, 9, 12));
    assertThat(worker.lastExtra()).containsEntry("streamer.checkpoint.reset.key.v2", "t,0:1");

    Archives.commit(
        worker.table(),
        Map.of(SECOND_KEY, "t,0:10,1:4", "streamer.checkpoint.reset.key.v2", "t,0:1"));
    assertThat(worker.target().position())
        .isEqualTo(new Position("t", Optional.of("id-1"), Map.of(0, 12L, 1, 4L), Map.of()));

    Archives.commit(
        worker.table(), Map.of(SECOND_KEY, "t,0:3", "streamer.checkpoint.reset.key.v2", "t,0:2"));
    assertThat(worker.target().position())
        .isEqualTo(new Position("t", Optional.empty(), Map.of(0, 3L), Map.of()));
  }

  @Test
  void restartOutranksARepeatOfTheOldTopicsCheckpoint() {
    Ingestion worker = worker(TableVersion.NINE);
    worker.commit(read(0, -1, 90));
    Map<String, String> old = worker.lastExtra();

    worker.target().restart("id-2", Map.of(0, 0L), "recreated");
    Archives.commit(worker.table(), old);

    assertThat(worker.offsets()).isEqualTo(Map.of(0, 0L));
    assertThatThrownBy(() -> worker.commit(read(0, 0, 1)))
        .isInstanceOf(PositionConflictException.class)
        .hasMessageContainingAll("id-1", "id-2");
    assertThatThrownBy(() -> worker.target().restart("id-2", Map.of(0, 0L), "again"))
        .isInstanceOf(PositionConflictException.class);
    assertThat(IngestNotes.latest(worker.table().timeline()).orElseThrow().skips())
        .extracting(IngestNotes.Skip::description)
        .containsExactly("recreated");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "other,0:5|the topic other",
        "20240131093000123|another source",
        "t,0:5,0:6|another source",
        "t,0:-5|another source"
      })
  void foreignCheckpointIsRefusedUntilARestart(String checkpoint, String cause) {
    Ingestion worker = worker(TableVersion.SIX);
    Archives.commit(worker.table(), Map.of(FIRST_KEY, checkpoint));

    assertThatThrownBy(worker::offsets)
        .isInstanceOf(UnusablePositionException.class)
        .hasMessageContaining(cause);
    assertThatThrownBy(() -> worker.commit(read(0, -1, 1)))
        .isInstanceOf(UnusablePositionException.class);

    worker.target().restart("id-1", Map.of(0, 7L), "moved");
    assertThat(worker.offsets()).isEqualTo(Map.of(0, 7L));
  }

  @Test
  void checkpointThatOnlyAServiceHasIsRefused() {
    Ingestion worker = worker(TableVersion.NINE);
    Archives.write(
        worker.table(),
        Action.REPLACE_COMMIT,
        new CommitMetadata(
            CommitMetadata.CLUSTER, List.of(), List.of(), Map.of(SECOND_KEY, "t,0:1")));

    assertThatThrownBy(worker::offsets).hasMessageContaining("may be stale");
  }

  @Test
  void notesAddUpOverWorkers() {
    Ingestion worker = worker(TableVersion.NINE);
    for (int partition = 0; partition < 2; partition++) {
      OffsetRange range =
          new OffsetRange(partition, OptionalLong.empty(), 500, OptionalInt.of(4), 30);
      worker.commit(
          new Progress(
              "id-1",
              List.of(range),
              500,
              2,
              Duration.ofSeconds(1000),
              Optional.of(Instant.ofEpochMilli(9 - partition)),
              List.of()));
    }
    worker.commit(read(1, 500, 501));

    IngestNotes notes = IngestNotes.latest(worker.table().timeline()).orElseThrow();
    assertThat(
            List.of(notes.records(), notes.deadLetters(), notes.lag(), notes.newestRecordMillis()))
        .containsExactly(1000L, 4L, 30L, 9L);
    assertThat(notes.recordsPerSecond()).isBetween(0.9, 1.0);
    assertThat(worker.target().position().leaderEpochs()).isEqualTo(Map.of(0, 4));
  }

  @Test
  void notesOfFormatOneAreReadAndALaterFormatIsRefused() {
    Ingestion worker = worker(TableVersion.NINE);
    String stored =
        """
        {"format":1,"order":{"instant":"T","sequence":8,"earliestPending":"T","moves":[\
        {"instant":"1","partition":0,"from":-1,"until":2}]},"topic":"t","topicId":"id-0",\
        "leaderEpochs":{"0":3},"lags":{"0":6},"records":50,"deadLetters":1,"committedMillis":2000,\
        "newestRecordMillis":1500,"recent":[{"startedMillis":1000,"committedMillis":2000,\
        "records":50,"deadLetters":1}],"skips":[{"instant":"1","committedMillis":900,\
        "description":"lost"}],"skipCount":1}\
        """;
    worker.commit(read(0, -1, 2));
    InstantTime time = Archives.freeTime(worker.table());
    Table table = worker.table().open();
    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      transaction.complete(
          InstantFile.inflight(time, Action.COMMIT),
          new CommitMetadata(
              "INSERT",
              List.of(),
              List.of(),
              Map.of(
                  SECOND_KEY,
                  "t,0:50",
                  IngestNotes.KEY,
                  stored.replace("\"T\"", "\"" + time + "\""))));
    }
    assertThat(worker.target().position())
        .isEqualTo(new Position("t", Optional.of("id-0"), Map.of(0, 50L), Map.of(0, 3)));
    assertThat(IngestNotes.latest(table.readTimeline()).orElseThrow().recordsPerSecond())
        .isEqualTo(50);

    Archives.commit(
        worker.table(), Map.of(SECOND_KEY, "t,0:60", IngestNotes.KEY, "{\"format\":2}"));
    assertThatThrownBy(worker::offsets).hasMessageContaining("format 2");
  }

  @Test
  void thePositionSurvivesOverwritesDropsAndTheirArchival(@TempDir Path other) {
    Scores replaced = new Scores(other);
    Ingestion ingestion = new Ingestion(replaced.table, IngestMode.APPEND);
    ingestion.commit(Ingestion.read(0, -1, 5), "1 a 1 x");

    replaced.write(Operation.INSERT_OVERWRITE_TABLE, "2 b 1 x");
    replaced.client().partitions().drop(List.of("city=b"));
    assertThat(ingestion.offsets()).isEqualTo(Map.of(0, 5L));
    replaced.table.archiveAllButLast();
    assertThat(ingestion.offsets()).isEqualTo(Map.of(0, 5L));

    ingestion.commit(Ingestion.read(0, 5, 6), "3 b 1 x");
    assertThat(ingestion.offsets()).isEqualTo(Map.of(0, 6L));
  }
}
