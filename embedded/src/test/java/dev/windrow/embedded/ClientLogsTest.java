package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.table.TableVersion;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.log.LogBlockRollback;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.LogFile;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The client on merge-on-read tables. {@link ClientModelTest} has the rows of random histories. */
@Tag("slow")
class ClientLogsTest {
  @TempDir Path folder;
  private Scores scores;

  private void start(TableVersion version) {
    scores =
        new ServedScores(
            folder, version, Scores.PLAIN.orderBy("ts"), ClientSettings.TableType.MERGE_ON_READ);
    scores.write(Operation.BULK_INSERT, "1 a 5 x", "2 a 5 x");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void updatesAndDeletesGoToALogThatTheReadOptimizedViewLacks(TableVersion version) {
    start(version);

    Commit commit = scores.upsert("1 a 6 y", "2 a 6 gone", "3 a 1 new");

    assertThat(commit).isEqualTo(new Commit(commit.instant(), 1, 1, 1, 2));
    assertThat(scores.table.timeline().instants())
        .allMatch(write -> write.action() == Action.DELTA_COMMIT);
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 6 y", "3 a 1 new");
    assertThat(scores.read(Query.snapshot().readOptimized()))
        .containsExactlyInAnyOrder("1 a 5 x", "2 a 5 x", "3 a 1 new");
    assertThatThrownBy(() -> Query.changesSince("0").readOptimized())
        .hasMessageContaining("still in logs");
  }

  @Test
  void aDeletedKeyReturnsToItsGroupInALogOrIfOlderInANewBaseFile() {
    start(TableVersion.NINE);
    scores.write(Operation.DELETE, "1 a 0 x", "2 a 0 x");

    assertThat(scores.upsert("1 a 5 back").inserted()).isEqualTo(1);
    assertThat(scores.table.slices())
        .singleElement()
        .matches(slice -> slice.logFiles().size() == 2);
    assertThat(scores.upsert("2 a 4 older").inserted()).isEqualTo(1);
    assertThat(scores.table.slices()).singleElement().matches(slice -> !slice.hasLogFiles());
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 5 back", "2 a 4 older");
  }

  @Test
  void aKeyThatWasInsertedTwiceIsDeletedInANewBaseFile() {
    start(TableVersion.NINE);
    scores.write(Operation.INSERT, "1 a 5 again");

    assertThat(scores.write(Operation.DELETE, "1 a 0 x").deleted()).isEqualTo(2);
    assertThat(scores.read(Query.snapshot().readOptimized())).containsExactly("2 a 5 x");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void ofTwoWritesToOneGroupTheSlowerFailsAndStaysUndone(TableVersion version) {
    start(version);
    TableClient slow = scores.clientInterruptedBy(() -> scores.upsert("2 a 6 quick"));

    assertThatThrownBy(() -> slow.write(Operation.UPSERT, Scores.rows("1 a 6 slow")))
        .isInstanceOf(WriteConflictException.class);

    assertAfterArchival("1 a 5 x", "2 a 6 quick");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void soDoesOneThatWasRolledBackWhileItSlept(TableVersion version) {
    start(version);
    TableClient sleeper =
        scores.clientInterruptedBy(
            () -> {
              scores.table.clock().pass(Duration.ofMinutes(4));
              scores.upsert("2 a 6 y");
            });

    assertThatThrownBy(() -> sleeper.write(Operation.UPSERT, Scores.rows("1 a 6 late")))
        .hasMessageContaining("rolled back");

    assertAfterArchival("1 a 5 x", "2 a 6 y");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void soDoesADeadOneWithoutMarkers(TableVersion version) {
    start(version);
    String dead = scores.upsert("1 a 6 dead").instant();
    scores.table.files().stream()
        .filter(path -> path.contains(dead) && path.endsWith(".deltacommit"))
        .forEach(scores.table.open().storage()::delete);
    scores.table.clock().pass(Duration.ofDays(1));

    scores.upsert("2 a 6 y");

    assertAfterArchival("1 a 5 x", "2 a 6 y");
  }

  @Test
  void aRollbacksPlanNamesOnlyLogsThatExist() {
    start(TableVersion.SIX);
    scores.upsert("1 a 6 y");
    FileSlice slice = scores.table.slices().get(0);
    ClusteringGroup.Input files = slice.asInput();
    String unwritten =
        slice
            .group()
            .pathOf(LogFile.nameOf(slice.group().fileId(), slice.baseInstant(), 9, "0-0-0"));
    Storage storage = scores.table.open().storage();

    assertThat(LogBlockRollback.stored(storage, List.of(unwritten, files.logPaths().get(0))))
        .isEqualTo(files.logPaths());
    assertThat(LogBlockRollback.stored(storage, List.of(files.basePath())))
        .as("a marker of Hudi 0.14.0")
        .isEqualTo(files.logPaths());
  }

  /** Each write dies one step later than the last, and the next one has to clear up after it. */
  @ParameterizedTest
  @EnumSource(
      value = TableVersion.class,
      names = {"SIX", "NINE"})
  void aWriterThatDiesAtAnyStepLeavesTheOldRowsOrTheNew(TableVersion version) {
    start(version);
    List<String> expected = new ArrayList<>(List.of("1 a 5 x", "2 a 5 x"));
    AtomicInteger calls = new AtomicInteger(1);
    for (int step = 0; calls.get() >= step; step++) {
      int last = step;
      calls.set(0);
      int commits = scores.table.timeline().completedWrites().size();
      TableClient client =
          scores.client(
              (verb, path, hasLanded) -> {
                if (calls.getAndIncrement() >= last) {
                  throw new TransientException("Storage is gone.");
                }
              });
      Throwable failure =
          catchThrowable(() -> client.write(Operation.UPSERT, Scores.rows("1 a 5 step" + last)));
      if (scores.table.timeline().completedWrites().size() > commits) {
        expected.set(0, "1 a 5 step" + last);
      } else {
        assertThat(failure).isInstanceOf(TransientException.class);
      }
      scores.table.clock().pass(Duration.ofHours(1));
      assertAfterArchival(expected.toArray(String[]::new));
    }
    assertThat(expected.get(0)).contains("step");
  }

  /** Behind the timeline's start, a block that nothing cancels counts as committed. */
  private void assertAfterArchival(String... rows) {
    assertThat(scores.read()).containsExactlyInAnyOrder(rows);
    scores.write(Operation.DELETE, "9 b 0 x");
    assertThat(scores.table.timeline().pendingWrites()).isEmpty();
    scores.table.archiveAllButLast();
    assertThat(scores.read()).containsExactlyInAnyOrder(rows);
  }

  /** The plan stores the ordering value 9, which would then beat the returning key's log record. */
  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void aKeyThatReturnsBesideAPendingCompactionOutlastsIt(TableVersion version) {
    start(version);
    scores.table.set("windrow.write.finish.compaction", "false");
    scores.upsert("1 a 9 y");
    ScheduledPlan plan = Compactions.plan(scores.table, new Compaction());
    scores.write(Operation.DELETE, "1 a 0 x", "2 a 0 x");
    scores.upsert("1 a 7 back", "2 a 7 back");

    Steps.committer(scores.table).advance(Compactions.execute(scores.table, plan));

    assertAfterArchival("1 a 7 back", "2 a 7 back");
  }

  /** Only the archive then tells that the log came after the new base file. */
  @Test
  void aLogThatSpansACompactionOutlastsItsArchival() {
    start(TableVersion.NINE);
    scores.upsert("1 a 6 y");
    Runnable compaction =
        () -> {
          // A compaction passes only a write that has no heartbeat.
          scores.table.open().storage().deleteTree(Heartbeat.FOLDER);
          Compactions.compact(scores.table);
        };
    scores.clientInterruptedBy(compaction).write(Operation.UPSERT, Scores.rows("2 a 6 spanning"));

    assertThat(scores.read(Query.snapshot().readOptimized())).contains("1 a 6 y", "2 a 5 x");
    assertAfterArchival("1 a 6 y", "2 a 6 spanning");
  }

  @ParameterizedTest
  @CsvSource({"SIX,6", "EIGHT,6", "NINE,6", "SIX,1", "NINE,1"})
  void aCompactionThatIsPlannedDuringAWriteFailsNeither(TableVersion version, int ts) {
    start(version);
    scores.write(Operation.DELETE, "1 a 0 x");
    TableClient slow = scores.clientInterruptedBy(() -> Compactions.scheduleAsHudi(scores.table));

    slow.write(Operation.UPSERT, Scores.rows("1 a " + ts + " back", "2 a 6 y"));
    Compactions.compact(scores.table);

    assertAfterArchival("1 a " + ts + " back", "2 a 6 y");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void aCompactionThatCompletesDuringTheLookupOrTheWriteIsNoConflict(TableVersion version) {
    start(version);
    scores.upsert("1 a 6 y");
    scores
        .clientOvertakenBy(() -> Compactions.compact(scores.table))
        .write(Operation.UPSERT, Scores.rows("1 a 7 lookup"));
    InstantTime plan =
        Compactions.execute(scores.table, Compactions.plan(scores.table, new Compaction()));

    scores
        .clientInterruptedBy(() -> Steps.committer(scores.table).advance(plan))
        .write(Operation.UPSERT, Scores.rows("2 a 7 write"));

    assertThat(scores.table.timeline().with(Action.COMMIT)).hasSize(2);
    assertThat(scores.table.timeline().rollbacks()).isEmpty();
    assertAfterArchival("1 a 7 lookup", "2 a 7 write");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void aLateChangeKeepsTheNewestCopyOfAKeyThatWasInsertedSeveralTimes(TableVersion version) {
    start(version);
    scores.write(Operation.INSERT, "1 a 6 old", "1 a 9 newest", "2 a 9 newest");

    scores.upsert("1 a 7 late", "2 a 7 gone");

    assertThat(scores.read())
        .containsExactlyInAnyOrder(
            "1 a 7 late", "1 a 7 late", "1 a 9 newest", "2 a 5 x", "2 a 9 newest");
  }

  @Test
  void nestedTypesGetTheNamesByWhichHudiReadsLogs() {
    Schema price =
        LogicalTypes.decimal(10, 2).addToSchema(Schema.createFixed("price", null, null, 5));
    Schema columns =
        SchemaBuilder.record("row")
            .fields()
            .requiredString("id")
            .name("price")
            .type(price)
            .noDefault()
            .endRecord();

    scores =
        new ServedScores(
            folder,
            TableVersion.EIGHT,
            TableSpec.of(columns, "id"),
            ClientSettings.TableType.MERGE_ON_READ);

    assertThat(scores.client().schema().getField("price").schema().getFullName())
        .isEqualTo("hoodie.t.t_record.price.fixed");
  }

  @Test
  void onVersionEightNoRowFollowsItsDeleteInALog() {
    start(TableVersion.EIGHT);
    scores.write(Operation.DELETE, "1 a 0 x");

    scores.upsert("1 a 9 back");

    assertThat(scores.table.slices()).noneMatch(FileSlice::hasLogFiles);
    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 9 back", "2 a 5 x");
  }
}
