package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.RewriteTask;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.HookedStorage;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plan beside writers: every acknowledged write survives. */
class WritersTest {
  private TestTable table;

  @BeforeEach
  void fill(@TempDir Path root) {
    table = new TestTable(root, TableVersion.NINE).commits(3, "a");
  }

  private Ending end(InstantTime plan) {
    assertThat(Plans.committer(table).advance(plan)).isInstanceOf(PlanStatus.Ended.class);
    List<PlanEnded> endings = Plans.committer(table).clearUp(new SentMessages());
    assertThat(endings).hasSize(1);
    return endings.get(0).ending();
  }

  private void publish(InstantFile file) {
    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      transaction.publish(file, new byte[0]);
    }
  }

  @Test
  void newFileGroupsAreNoConflict() {
    InstantTime plan = Plans.scheduleAndStage(table);
    table.commit("a");
    List<String> rows = table.rows();

    assertThat(end(plan)).isEqualTo(Ending.COMPLETED);
    Plans.assertAtRest(table, rows);
    assertThat(table.slices()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void planYieldsToAnUpdateOfItsInput(boolean isCompleted) {
    InstantTime plan = Plans.scheduleAndStage(table);
    FileSlice input = table.slices().get(0);
    InstantTime update = table.beginUpdate(input);
    if (isCompleted) {
      table.finishUpdate(input, update);
    }

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
    assertThat(table.slices()).hasSize(3);
  }

  @Test
  void updateAfterTheFilesWereMovedDropsThemAndThePlanStaysForWritersToRead() {
    List<String> rows = table.rows();
    InstantTime plan = Plans.scheduleAndStage(table);
    FileSlice input = table.slices().get(0);
    HookedStorage.Hook writer =
        (verb, path, hasLanded) -> {
          if (verb.equals("move") && path.endsWith(".parquet") && hasLanded) {
            table.finishUpdate(input, table.beginUpdate(input));
          }
        };

    Plans.committer(table, writer).advance(plan);

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
    assertThat(table.timeline().isCompleted(plan)).isTrue();
    Plans.assertAtRest(table, rows);
  }

  @Test
  void earlierWriteThatHasNamedOtherFilesIsNotWaitedFor() {
    SmallFileWriter earlier = table.begin("a");
    InstantTime plan = Plans.scheduleAndStage(table);

    assertThat(end(plan)).isEqualTo(Ending.COMPLETED);
    earlier.commit();
    earlier.close();

    assertThat(table.rows()).hasSize(40).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void planWaitsForAWriteThatHasNamedNothingWheneverItBegan(boolean isEarlier) {
    InstantTime earlier = isEarlier ? request() : null;
    InstantTime plan = Plans.scheduleAndStage(table);
    InstantTime write = isEarlier ? earlier : request();
    assertWaits(plan);
    publish(InstantFile.inflight(write, Action.COMMIT));
    assertWaits(plan);

    table.finishUpdate(table.slices().get(0), write);

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void insertsThatMayGoToSmallFilesAreAwaitedOnlyIfTheWriteCannotHaveSeenThePlan(
      boolean isEarlier) {
    InstantTime earlier = isEarlier ? request() : null;
    InstantTime plan = Plans.scheduleAndStage(table);
    WriteStat inserts = new WriteStat(new FileGroupId("city=a", ""), "", 5, 0, 0);
    CommitMetadata profile = new CommitMetadata("UPSERT", List.of(inserts), List.of(), Map.of());
    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      transaction.publish(
          InstantFile.inflight(isEarlier ? earlier : transaction.newInstantTime(), Action.COMMIT),
          CommitCodec.encode(profile, Action.COMMIT, TableVersion.NINE));
    }

    assertThat(Plans.committer(table).advance(plan))
        .isInstanceOf(isEarlier ? PlanStatus.Waiting.class : PlanStatus.Ended.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void bulkInsertsThatAlwaysOverlapAreKnownByTheirMarkers(boolean hasSuchAWriteUpdated) {
    InstantTime plan = Plans.scheduleAndStage(table.commits(2, "b"));
    InstantTime first = beginBulkInsert();
    assertWaits(plan);
    table.clock().pass(Duration.ofSeconds(1));
    beginBulkInsert();
    assertWaits(plan);

    if (hasSuchAWriteUpdated) {
      table.finishUpdate(table.slices().get(0), first);
      assertWaits(plan);
    } else {
      try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
        transaction.complete(
            InstantFile.inflight(first, Action.COMMIT),
            new CommitMetadata("BULK_INSERT", List.of(), List.of(), Map.of()));
      }
      assertThat(end(plan)).isEqualTo(Ending.COMPLETED);
    }
  }

  @Test
  void writeThatBeginsDuringTheCommitIsWaitedFor() {
    InstantTime plan = Plans.scheduleAndStage(table);
    Plans.commitUntilMoved(table, plan);
    InstantFile write = InstantFile.requested(new InstantTime(plan + "1"), Action.COMMIT);
    HookedStorage.Hook writer =
        (verb, path, hasLanded) -> {
          if (path.contains("/draft-")) {
            table.put(write);
          }
        };

    assertThat(Plans.committer(table, writer).advance(plan)).isInstanceOf(PlanStatus.Waiting.class);
    assertThat(table.timeline().isPending(plan)).isTrue();
  }

  @Test
  void planStopsWaitingForAWriterThatDied() {
    new Heartbeat(table.open().storage(), request()).beat();
    InstantTime plan = Plans.scheduleAndStage(table);
    table.clock().pass(Duration.ofMinutes(2));
    assertWaits(plan);

    table.clock().pass(Duration.ofMinutes(2));

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
  }

  @Test
  void planWaitsLongerForAWriterThatKeepsNoHeartbeat() {
    request();
    InstantTime plan = Plans.scheduleAndStage(table);
    table.clock().pass(Duration.ofMinutes(29));
    assertWaits(plan);

    table.clock().pass(Duration.ofMinutes(2));

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
  }

  @Test
  void planThatAWriterKeepsWaitingPastItsDeadlineCompletesWithNoGroups() {
    table.set("windrow.plan.deadline", "1m");
    InstantTime plan = Plans.scheduleAndStage(table);
    request();
    table.clock().pass(Duration.ofSeconds(61));
    assertWaits(plan);

    table.clock().pass(Duration.ofSeconds(61));

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
    assertThat(table.timeline().isCompleted(plan)).isTrue();
    assertThat(table.slices()).hasSize(3);
  }

  private void assertWaits(InstantTime plan) {
    assertThat(Plans.committer(table).advance(plan)).isInstanceOf(PlanStatus.Waiting.class);
  }

  private InstantTime request() {
    InstantTime time = Archives.freeTime(table);
    publish(InstantFile.requested(time, Action.COMMIT));
    return time;
  }

  private InstantTime beginBulkInsert() {
    InstantTime time = request();
    publish(InstantFile.inflight(time, Action.COMMIT));
    new Markers(table.open().storage(), time)
        .markCreated("city=a/" + BaseFile.nameOf("new", "0-0-0", time));
    return time;
  }

  @Test
  void planWaitsForAnOverwriteAndThenBringsNoOldRowBack() {
    InstantTime plan = Plans.scheduleAndStage(table);
    InstantFile overwrite =
        InstantFile.inflight(new InstantTime(plan + "1"), Action.REPLACE_COMMIT);
    publish(overwrite);
    assertThat(Plans.committer(table).advance(plan)).isInstanceOf(PlanStatus.Waiting.class);

    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      List<FileGroupId> dropped = table.slices().stream().map(FileSlice::group).toList();
      transaction.complete(
          overwrite, new CommitMetadata("DELETE_PARTITION", List.of(), dropped, Map.of()));
    }

    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
    assertThat(table.rows()).isEmpty();
  }

  @Test
  void planThatHudiHasStartedToRunIsLeftToIt() {
    InstantTime plan = Plans.scheduleAndStage(table);
    publish(InstantFile.inflight(plan, Action.CLUSTERING));
    List<String> files = table.files();

    assertThat(Plans.committer(table).advance(plan)).isEqualTo(new PlanStatus.TakenOver());
    assertThat(table.files()).isEqualTo(files);

    table.clock().pass(Duration.ofHours(3));
    assertThat(end(plan)).isEqualTo(Ending.YIELDED);
  }

  @Test
  void planThatNobodyExecutesIsSentAgainAndThenEndsAtItsDeadline() {
    List<String> files = table.files();
    InstantTime plan = Plans.schedule(table);
    SentMessages sent = new SentMessages();
    CommitterService service =
        new CommitterService(table.tables(), sent, new SimpleMeterRegistry());
    service.handle(new PlanMessage.TableWatched(table.location(), 0));

    service.runDueWork();
    assertThat(sent.of(RewriteTask.class)).isEmpty();
    table.clock().pass(Duration.ofSeconds(21));
    service.runDueWork();
    assertThat(sent.of(RewriteTask.class)).map(RewriteTask::plan).containsExactly(plan);
    table.clock().pass(Duration.ofHours(2));
    service.runDueWork();

    assertThat(sent.of(PlanEnded.class)).map(PlanEnded::ending).containsExactly(Ending.FAILED);
    assertThat(table.filesButRollbacks()).isEqualTo(files);
  }
}
