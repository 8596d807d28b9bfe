package dev.windrow.services.archival;

import static dev.windrow.testkit.Archives.activeWrites;
import static dev.windrow.testkit.Archives.commit;
import static dev.windrow.testkit.Archives.freeTime;
import static dev.windrow.testkit.Archives.tight;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableVersion;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.undo.Savepoints;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Archival at its tightest, against each thing that it must not pass. */
class ArchivalHoldsTest {
  private TestTable table;

  @BeforeEach
  void createTable(@TempDir Path root) {
    table = tight(root, TableVersion.NINE).commits(2, "a");
  }

  @ParameterizedTest
  @EnumSource(names = {"COMMIT", "CLEAN", "ROLLBACK", "RESTORE", "INDEXING"})
  void pendingInstantKeepsTheCommitBeforeIt(Action action) {
    InstantTime before = activeWrites(table).get(1);
    InstantTime pending = freeTime(table);
    table.put(InstantFile.requested(pending, action));
    commit(table, Map.of());
    assertHeld(ArchivalHold.Kind.PENDING_INSTANT, before, pending);
  }

  @Test
  void writeThatEndedDuringAPendingOneStaysForItsConflictCheck() {
    try (SmallFileWriter slow = table.begin("a")) {
      table.commits(2, "a");
      try (SmallFileWriter pending = table.begin("b")) {
        InstantTime overlapping = slow.commit();
        assertHeld(ArchivalHold.Kind.PENDING_INSTANT, overlapping, "is still pending");
        pending.commit();
      }
    }
    assertReleased();
  }

  @Test
  void savepointHoldsUntilItIsDeleted() {
    InstantTime before = activeWrites(table).get(1);
    InstantTime saved = table.commit("a");
    InstantFile savepoint =
        InstantFile.completed(saved, Action.SAVEPOINT, Optional.of(freeTime(table)));
    table.put(savepoint);
    table.commit("a");
    assertHeld(ArchivalHold.Kind.SAVEPOINT, before, saved);
    table.open().storage().delete(table.timeline().pathOf(savepoint));
    assertReleased();
  }

  @Test
  void checkpointFromWhichAWriterResumesAfterARestoreStays() {
    InstantTime restored = commit(table, Map.of("streamer.checkpoint.key.v2", "1"));
    table.commits(2, "a");
    InstantTime saved = Savepoints.create(table.open(), Optional.empty()).instant();
    InstantTime latest = commit(table, Map.of("streamer.checkpoint.key.v2", "2"));
    table.commit("a");

    assertHeld(ArchivalHold.Kind.SAVEPOINT, restored, saved);
    Savepoints.delete(table.open(), saved);
    assertHeld(ArchivalHold.Kind.CHECKPOINT, latest, latest);
  }

  @Test
  void lastCheckpointOfEachWriterStays() {
    commit(
        table,
        Map.of("deltastreamer.checkpoint.key", "1", "deltastreamer.checkpoint.reset_key", "0"));
    InstantTime sink = commit(table, Map.of("_hudi_streaming_sink_checkpoint", "{\"one\":\"7\"}"));
    commit(table, Map.of("_hudi_streaming_sink_checkpoint", "{\"other\":\"3\"}"));
    InstantTime streamer = commit(table, Map.of("streamer.checkpoint.key.v2", "2"));
    table.commits(2, "a");
    assertHeld(ArchivalHold.Kind.CHECKPOINT, sink, sink);
    table.set("windrow.archive.checkpoint.keys", ".*streamer.*");
    assertHeld(ArchivalHold.Kind.CHECKPOINT, streamer, "streamer.checkpoint.key.v2");
  }

  @Test
  void aCheckpointsLastDeltacommitStaysThoughACompactionRepeatsIt() {
    CommitMetadata checkpoint =
        new CommitMetadata(
            "UPSERT", List.of(), List.of(), Map.of("streamer.checkpoint.key.v2", "2"));
    InstantTime delta = Archives.write(table, Action.DELTA_COMMIT, checkpoint);
    commit(table, checkpoint.extra());
    table.commits(2, "a");
    assertHeld(ArchivalHold.Kind.CHECKPOINT, delta, delta);
  }

  @Test
  void nothingPassesTheMetadataTablesLastCompaction() throws IOException {
    InstantTime compaction = freeTime(table);
    InstantTime next = table.commit("a");
    table.commit("a");
    setProperty("hoodie.table.metadata.partitions=files");
    assertHeld(
        ArchivalHold.Kind.METADATA_TABLE, activeWrites(table).get(0), "has not been compacted yet");
    table
        .open()
        .storage()
        .createIfAbsent(
            ".hoodie/metadata/.hoodie/timeline/" + compaction + "_" + compaction + ".commit",
            new byte[0]);
    assertHeld(ArchivalHold.Kind.METADATA_TABLE, next, compaction);
  }

  @Test
  void deltacommitsThatTheCompactionTriggerCountsStay() throws IOException {
    setProperty("hoodie.table.type=MERGE_ON_READ");
    CommitMetadata delta =
        new CommitMetadata(
            "UPSERT",
            List.of(),
            List.of(),
            Map.of("schema", TableSchema.current(table.open(), table.timeline()).json()));
    List<InstantTime> deltas =
        Stream.generate(() -> Archives.write(table, Action.DELTA_COMMIT, delta)).limit(4).toList();
    table
        .set("hoodie.compact.inline.max.delta.commits", "2")
        .set("hoodie.compact.inline.trigger.strategy", "NUM_OR_TIME");
    InstantTime lastBaseFiles = activeWrites(table).get(1);
    assertHeld(ArchivalHold.Kind.COMPACTION_TRIGGER, lastBaseFiles, lastBaseFiles);
    table.clock().pass(Duration.ofHours(2));
    assertHeld(ArchivalHold.Kind.COMPACTION_TRIGGER, deltas.get(2), deltas.get(2));
  }

  @Test
  void filesThatARollbackMissedAndOldMarkersGoFirst() {
    table.begin("a").close();
    InstantTime failed = table.timeline().rollbacks().get(0).target();
    String late = plant(failed);
    InstantTime forgotten = freeTime(table);
    String marked = plant(forgotten);
    new Markers(table.open().storage(), forgotten).markCreated(marked);
    new Markers(table.open().storage(), table.commit("a")).markCreated("city=a/none.parquet");
    table.commit("a");

    assertThat(assertReleased().strayFiles()).containsExactly(late, marked);
    assertThat(table.files()).noneMatch(path -> path.contains(".temp"));
  }

  @Test
  void fileThatNothingExplainsIsNamedAndLeftAlone() {
    InstantTime before = activeWrites(table).get(1);
    String stray = plant(freeTime(table));
    InstantTime next = table.commit("a");
    table.commit("a");
    assertHeld(ArchivalHold.Kind.STRAY_FILE, before, stray);
    assertThat(table.files()).contains(stray);
    table.open().storage().delete(stray);
    assertHeldBy(plant(next), next);
  }

  @Test
  void fileOfAWriterThatSleptThroughRollbackAndArchivalIsSwept() {
    table.begin("a").close();
    InstantTime failed = table.timeline().rollbacks().get(0).target();
    InstantTime committed = table.commit("a");
    table.commit("a");
    assertReleased();
    List<String> rows = table.rows();
    new Markers(table.open().storage(), failed).markCreated(plant(failed));
    table
        .slices()
        .forEach(
            slice ->
                new Markers(table.open().storage(), committed)
                    .markCreated(slice.asInput().basePath()));

    OrphanSweeper.sweep(table.open());

    assertThat(table.rows()).isEqualTo(rows);
  }

  private void assertHeldBy(String file, InstantTime keepFrom) {
    assertHeld(ArchivalHold.Kind.STRAY_FILE, keepFrom, file);
  }

  /** Copies a live file into a new group of this instant. */
  private String plant(InstantTime time) {
    String path = "city=a/" + BaseFile.nameOf("planted" + time, "0-0-0", time);
    Storage storage = table.open().storage();
    storage.createIfAbsent(
        path, storage.read(table.slices().get(0).asInput().basePath()).orElseThrow());
    return path;
  }

  private void setProperty(String line) throws IOException {
    Files.writeString(
        table.root().resolve(TableProperties.PATH),
        "\n" + line + "\n",
        java.nio.file.StandardOpenOption.APPEND);
  }

  private void assertHeld(ArchivalHold.Kind kind, InstantTime firstKept, Object named) {
    List<FileSlice> slices = table.slices();
    ArchivalReport archival = archive(table);
    assertThat(archival.hold().map(ArchivalHold::kind)).contains(kind);
    assertThat(archival.summary()).contains(named.toString());
    assertThat(activeWrites(table).get(0)).isEqualTo(firstKept);
    assertThat(new Archiver(table.open()).isDue(table.timeline())).isFalse();
    assertThat(table.slices())
        .extracting(FileSlice::asInput)
        .isEqualTo(slices.stream().map(FileSlice::asInput).toList());
  }

  private ArchivalReport assertReleased() {
    List<String> rows = table.rows();
    ArchivalReport archival = archive(table);
    assertThat(archival.hold()).isEmpty();
    assertThat(activeWrites(table)).hasSize(1);
    assertThat(table.rows()).isEqualTo(rows);
    return archival;
  }

  private static ArchivalReport archive(TestTable table) {
    return new Archiver(table.open()).run(Duration.ZERO);
  }
}
