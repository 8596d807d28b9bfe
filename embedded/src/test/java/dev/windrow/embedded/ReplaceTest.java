package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.windrow.client.Operation;
import dev.windrow.client.PartitionClient;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.input.Input;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.TableVersion;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest {
  private static final List<String> A = List.of("city=a");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"SIX, MERGE_ON_READ", "EIGHT, COPY_ON_WRITE", "NINE, MERGE_ON_READ"})
  void eachReplacesWhatItsPreviewNames(TableVersion version, ClientSettings.TableType type) {
    Scores scores = new ServedScores(folder, version, Scores.PLAIN, type);
    String first = scores.upsert("1 a 1 x", "2 ab 1 x", "3 c 1 x").instant();
    scores.upsert("1 a 2 y", "3 c 2 y");

    ReplacePlan plan =
        overwriteAsPreviewed(
            scores, Operation.INSERT_OVERWRITE, "4 a 1 z", "5 d 1 z", "6 d 1 gone");
    assertThat(plan.paths()).containsExactly("city=a", "city=d");
    assertAtRest(scores, "4 a 1 z", "5 d 1 z", "2 ab 1 x", "3 c 2 y");

    dropAsPreviewed(scores, List.of("city=a/", "city=c"));
    assertAtRest(scores, "5 d 1 z", "2 ab 1 x");
    assertThat(scores.client().partitions().drop(A).commit()).isEmpty();

    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE_TABLE, "1 a 0 w");
    assertAtRest(scores, "1 a 0 w");
    assertThat(scores.read(Query.asOf(first))).hasSize(3);
    Timeline timeline = scores.table.timeline();
    assertThat(timeline.with(Action.REPLACE_COMMIT))
        .map(instant -> timeline.metadata(instant).operation())
        .containsExactly("INSERT_OVERWRITE", "DELETE_PARTITION", "INSERT_OVERWRITE_TABLE");
  }

  @Test
  void theCleanerLaterFreesTheFiles() {
    Scores scores = twoCities();
    scores.client().partitions().drop(A);
    scores.upsert("3 b 2 y");
    scores.table.set("hoodie.clean.commits.retained", "1");

    new TableServiceRunner(scores.table.open()).clean();

    assertThat(scores.table.files()).noneMatch(path -> path.matches("city=a/.*parquet"));
    assertThat(scores.read()).containsExactlyInAnyOrder("3 b 2 y", "4 b 1 x");
  }

  @Test
  void anOverwriteMendsAPartitionThatHasLostAFile() {
    Scores scores = twoCities();
    scores.clean(scores.write(Operation.BULK_INSERT, "5 a 1 x"));
    assertThatThrownBy(scores::read).hasMessageContaining("missing");

    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE, "5 a 1 y");

    assertAtRest(scores, "5 a 1 y", "3 b 1 x", "4 b 1 x");
  }

  @Test
  void aPreviewRefusesNestedPartitionsAsTheOverwriteDoes() {
    Scores scores = twoCities();
    PartitionClient client = scores.client().partitions();

    for (List<GenericRecord> rows :
        List.of(Scores.rows("5 a/b 1 x"), Scores.rows("5 c/d 1 x", "6 c-d 1 x", "7 c 1 x"))) {
      assertThatThrownBy(
              () -> client.previewOverwrite(Operation.INSERT_OVERWRITE, Input.records(rows)))
          .hasMessageContaining("inside another");
      assertThatThrownBy(() -> scores.client().write(Operation.INSERT_OVERWRITE, rows))
          .hasMessageContaining("inside another");
    }
  }

  @Test
  void aPathMustBeExactlyAPartition() {
    Scores scores =
        new ServedScores(
            folder,
            TableVersion.NINE,
            TableSpec.of(Scores.SCHEMA, "id").partitionBy("city", "note"));
    scores.upsert("1 a 1 x", "2 a 1 *");
    List<String> before = scores.table.files();
    PartitionClient client = scores.client().partitions();

    for (String path :
        List.of(
            "",
            "/",
            ".",
            "..",
            "city=a",
            "city=*/note=x",
            "city=a/note=x/../note=x",
            folder + "/city=a/note=x",
            ".hoodie")) {
      assertThatThrownBy(() -> client.drop(List.of("city=a/note=x", path)))
          .as(path)
          .hasMessageContaining("has no partition");
    }
    assertThatThrownBy(() -> client.drop(List.of("city=a")))
        .hasMessageContaining("holds 2 partitions");
    assertThat(scores.table.files()).isEqualTo(before);

    client.drop(List.of("city=a/note=*"));
    assertAtRest(scores, "1 a 1 x");
  }

  @Test
  void noRowsReplaceNothingAndEmptyATableOnlyOnRequest() {
    Scores scores = new ServedScores(folder, TableVersion.NINE, TableSpec.of(Scores.SCHEMA));
    scores.write(Operation.INSERT, "1 a 1 x");
    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE, "2 b 1 x", "2 b 1 x");
    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE);

    assertThatThrownBy(() -> scores.write(Operation.INSERT_OVERWRITE_TABLE))
        .hasMessageContaining("--allow-empty");
    assertThatThrownBy(() -> scores.client().partitions().drop(List.of("")))
        .hasMessageContaining("has no partitions");
    assertAtRest(scores, "2 b 1 x", "2 b 1 x");

    scores.table.set(ClientSettings.ALLOWS_EMPTY_OVERWRITE.key(), "true");
    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE_TABLE);
    assertAtRest(scores);
  }

  @Test
  void bucketsGetNewFileGroupsThatLaterUpsertsFind() {
    Scores scores =
        new ServedScores(
            folder, TableVersion.NINE, Scores.PLAIN, ClientSettings.TableType.MERGE_ON_READ);
    scores.table.set("hoodie.index.type", "BUCKET").set("hoodie.bucket.index.num.buckets", "2");
    scores.upsert("1 a 1 x", "2 a 1 x", "3 b 1 x");

    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE, "1 a 1 old", "1 a 1 y", "3 b 1 gone");
    assertAtRest(scores, "1 a 1 y", "3 b 1 x");
    scores.client().partitions().drop(List.of("city=b"));
    scores.upsert("1 a 2 z", "2 a 2 z", "3 b 2 z");

    assertAtRest(scores, "1 a 2 z", "2 a 2 z", "3 b 2 z");
    assertThat(scores.table.slices()).hasSize(3);
  }

  @Test
  void anOverwriteMendsAPartitionWhoseGroupsAreNoBuckets() {
    Scores scores = new ServedScores(folder);
    scores.upsert("1 a 1 x");
    scores.table.set("hoodie.index.type", "BUCKET").set("hoodie.bucket.index.num.buckets", "2");
    assertThatThrownBy(() -> scores.upsert("1 a 2 y"))
        .hasMessageContaining("none of its partition's 2 buckets");

    overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE, "1 a 1 x");
    scores.upsert("1 a 2 y");

    assertAtRest(scores, "1 a 2 y");
  }

  @Test
  void aRollbackBringsADroppedPartitionBack() {
    Scores scores = twoCities();
    String drop = scores.client().partitions().drop(A).commit().orElseThrow().instant();

    scores.client().rollback(drop);

    assertAtRest(scores, "1 a 1 x", "2 a 1 x", "3 b 1 x", "4 b 1 x");
  }

  @Test
  void aRowCommittedToThePartitionMeanwhileIsAConflict() {
    Scores scores = twoCities();
    TableClient overwriter =
        scores.clientInterruptedBy(() -> scores.write(Operation.BULK_INSERT, "5 a 1 x"));
    TableClient ofTable =
        scores.clientInterruptedBy(() -> scores.write(Operation.BULK_INSERT, "6 new 1 x"));
    TableClient dropper =
        scores.clientOvertakenBy(
            () -> {
              scores.write(Operation.BULK_INSERT, "7 a 1 x");
              scores.write(Operation.BULK_INSERT, "8 b 1 x");
              scores.table.archiveAllButLast();
            });

    assertConflict(() -> overwriter.write(Operation.INSERT_OVERWRITE, Scores.rows("9 a 1 z")));
    assertConflict(() -> ofTable.write(Operation.INSERT_OVERWRITE_TABLE, Scores.rows("9 a 1 z")));
    assertThat(scores.table.strayFiles()).isEmpty();
    assertConflict(() -> dropper.partitions().drop(A));

    assertThat(scores.read()).hasSize(8).noneMatch(row -> row.endsWith("z"));
  }

  @Test
  void aCommitToAnotherPartitionIsNoConflict() {
    Scores scores = twoCities();

    scores
        .clientInterruptedBy(() -> scores.upsert("3 b 2 y"))
        .write(Operation.INSERT_OVERWRITE, Scores.rows("9 a 1 z"));

    assertAtRest(scores, "9 a 1 z", "3 b 2 y", "4 b 1 x");
  }

  @Test
  void aDropGivesWayToAWriteThatIsChangingThePartition() {
    Scores scores = twoCities();
    PartitionClient dropper = scores.client().partitions();

    scores
        .clientInterruptedBy(
            () -> {
              assertConflict(() -> dropper.drop(A));
              dropper.drop(List.of("city=b"));
            })
        .write(Operation.UPSERT, Scores.rows("1 a 2 y"));
    assertAtRest(scores, "1 a 2 y", "2 a 1 x");

    scores.upsert("3 b 1 x");
    InstantTime unchecked = scores.table.beginUpdate(scores.table.slices().get(0));
    assertThatThrownBy(() -> dropper.drop(List.of("city=b")))
        .hasMessageContainingAll(unchecked.text(), "no heartbeat");
  }

  @Test
  void anUpsertThatADropOvertakesLooksAgain() {
    Scores scores = twoCities();

    scores
        .clientOvertakenBy(() -> scores.client().partitions().drop(A))
        .write(Operation.UPSERT, Scores.rows("1 a 2 y"));

    assertAtRest(scores, "1 a 2 y", "3 b 1 x", "4 b 1 x");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPendingClusteringLosesThePartitionAndKeepsTheOthers(boolean isAttended) {
    Scores scores = twoCities();
    InstantTime plan = Steps.planAndExecute(scores.table);
    scores.table.clock().pass(Duration.ofMinutes(isAttended ? 0 : 3));

    assertThat(overwriteAsPreviewed(scores, Operation.INSERT_OVERWRITE, "9 a 1 z").clusterings())
        .containsExactly(plan.text());

    assertThat(scores.table.timeline().isPending(plan)).isEqualTo(isAttended);
    Steps.committer(scores.table).advance(plan);
    Steps.committer(scores.table).clearUp(messages -> {});
    assertThat(scores.table.slices()).hasSize(2);
    assertAtRest(scores, "9 a 1 z", "3 b 1 x", "4 b 1 x");
  }

  @Test
  void aClusteringOfHudisIsCancelledUnlessHudiRunsIt() {
    Scores scores = twoCities();
    InstantTime plan = scores.table.scheduleAsHudi(scores.table.slices().subList(0, 2));
    assertThat(dropAsPreviewed(scores, A).clusterings()).containsExactly(plan.text());
    assertAtRest(scores, "3 b 1 x", "4 b 1 x");

    InstantTime running = scores.table.scheduleAsHudi(scores.table.slices());
    scores.table.put(InstantFile.inflight(running, Action.CLUSTERING));
    assertThatThrownBy(() -> scores.client().partitions().drop(List.of("city=b")))
        .hasMessageContainingAll(running.text(), "may be running");
  }

  @ParameterizedTest
  @CsvSource({"SIX", "NINE"})
  void aPendingCompactionBringsNoRowBack(TableVersion version) {
    Scores scores = Compactions.withLogs(folder, version);
    Compactions.execute(scores.table, Compactions.plan(scores.table, new Compaction()));
    scores.client().partitions().drop(List.of("city=b"));
    Compactions.compact(scores.table);
    assertAtRest(scores, "1 a 2 y", "2 a 1 x");

    scores.upsert("2 a 2 y");
    InstantTime hudis = Compactions.scheduleAsHudi(scores.table);
    assertThatThrownBy(() -> scores.client().partitions().drop(A))
        .hasMessageContainingAll(hudis.text(), "windrow compact");
  }

  /** From the failing step on, storage is lost for one call or, as after a kill, for good. */
  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDropThatFailsAtAnyStepEndsRightWhenRunAgain(boolean isForGood) {
    Scores scores = new ServedScores(folder);
    scores.table.set("windrow.lease", "1s");
    scores.upsert("0 b 1 x");
    AtomicInteger calls = new AtomicInteger(1);
    for (int step = 0; calls.get() >= step; step++) {
      int failing = step;
      scores.upsert("1 a 1 x");
      calls.set(0);
      TableClient client =
          scores.client(
              (verb, path, hasLanded) -> {
                if (calls.getAndIncrement() == failing || (isForGood && calls.get() > failing)) {
                  throw new TransientException("Storage is gone.");
                }
              });

      Throwable failure = catchThrowable(() -> client.partitions().drop(A));

      if (failure == null || !isForGood) {
        assertThat(scores.read()).as("step %d: %s", step, failure).hasSize(failure == null ? 1 : 2);
      }
      dropAsPreviewed(scores, A);
      assertThat(scores.read()).containsExactly("0 b 1 x");
      assertThat(scores.table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    }
  }

  private Scores twoCities() {
    Scores scores = new ServedScores(folder);
    scores.write(Operation.BULK_INSERT, "1 a 1 x", "3 b 1 x");
    scores.write(Operation.BULK_INSERT, "2 a 1 x", "4 b 1 x");
    return scores;
  }

  private static ReplacePlan overwriteAsPreviewed(
      Scores scores, Operation operation, String... rows) {
    PartitionClient client = scores.client().partitions();
    List<String> before = scores.table.files();
    ReplacePlan preview = client.previewOverwrite(operation, Input.records(Scores.rows(rows)));
    assertThat(scores.table.files()).isEqualTo(before);
    return assertDoneAs(
        preview, client.overwrite(operation, Input.records(Scores.rows(rows))), scores);
  }

  private static ReplacePlan dropAsPreviewed(Scores scores, List<String> paths) {
    PartitionClient client = scores.client().partitions();
    List<String> before = scores.table.files();
    ReplacePlan preview = client.previewDrop(paths);
    assertThat(scores.table.files()).isEqualTo(before);
    return assertDoneAs(preview, client.drop(paths), scores);
  }

  private static ReplacePlan assertDoneAs(
      ReplacePlan preview, ReplaceResult<ReplacePlan> done, Scores scores) {
    Timeline timeline = scores.table.timeline();
    assertThat(done.plan()).isEqualTo(preview);
    assertThat(
            done.commit().stream()
                .flatMap(commit -> timeline.write(new InstantTime(commit.instant())).stream())
                .flatMap(instant -> timeline.metadata(instant).replaced().stream()))
        .containsExactlyInAnyOrderElementsOf(preview.groups());
    return preview;
  }

  private static void assertConflict(Runnable call) {
    assertThatThrownBy(call::run).isInstanceOf(WriteConflictException.class);
  }

  private static void assertAtRest(Scores scores, String... rows) {
    assertThat(scores.read()).containsExactlyInAnyOrder(rows);
    assertThat(scores.table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(scores.table.strayFiles()).isEmpty();
  }
}
