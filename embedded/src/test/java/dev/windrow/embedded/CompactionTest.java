package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Query;
import dev.windrow.committer.Cancellation;
import dev.windrow.committer.CommitterService;
import dev.windrow.committer.PlanStatus;
import dev.windrow.events.PlanMessage;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.services.health.Doctor;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.staging.AppliedLogs;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.TableVersion;
import dev.windrow.table.log.LogScanner;
import dev.windrow.table.maintenance.FailedWriteCleaner;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.HandMadeLogs;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompactionTest {
  private static final PlanKind MAJOR = new Compaction();
  private static final PlanKind MINOR = new LogCompaction();
  private static final String MIN_BLOCKS = "hoodie.log.compaction.blocks.threshold";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void compactionKeepsGroupsAndRowsAndComesToRest(TableVersion version) {
    Scores scores = Compactions.withLogs(folder, version);
    TestTable table = scores.table;
    List<String> rows = table.rows();
    List<FileSlice> before = table.slices();

    InstantTime plan = Compactions.compact(table).endings().get(0).plan();

    Steps.assertAtRest(table, rows);
    assertThat(table.slices())
        .noneMatch(FileSlice::hasLogFiles)
        .map(FileSlice::group)
        .isEqualTo(before.stream().map(FileSlice::group).toList());
    CommitMetadata commit = table.timeline().metadata(table.timeline().write(plan).orElseThrow());
    assertThat(commit.operation()).isEqualTo("COMPACT");
    FileSlice b = before.get(1);
    assertThat(commit.writeStats())
        .filteredOn(stat -> stat.group().equals(b.group()))
        .map(WriteStat::lineage)
        .containsExactly(
            new Lineage(Optional.of(b.baseInstant()), b.asInput().baseFile(), 0, 1, 1));
    assertThat(Compactions.compact(table).endings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void writesBeforeAndAfterTheRewriteJoinTheNewSlice(TableVersion version) {
    Scores scores = Compactions.withLogs(folder, version);
    ScheduledPlan plan = Compactions.plan(scores.table, MAJOR);
    scores.upsert("1 a 3 early");
    Compactions.execute(scores.table, plan);
    scores.upsert("2 a 3 late", "3 b 3 gone");

    assertThat(Steps.committer(scores.table).advance(plan.time()))
        .isEqualTo(new PlanStatus.Ended());

    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 3 early", "2 a 3 late");
    assertThat(scores.read(Query.snapshot().readOptimized()))
        .hasSize(3)
        .contains("1 a 2 y", "2 a 1 x");
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void writeThatSpansAPlanOfHudisKeepsItsRows(TableVersion version) {
    HandMadeLogs logs = new HandMadeLogs(folder, version, Scores.PLAIN, "1 a 1 x", "2 a 1 x");
    TestTable table = logs.scores.table;
    logs.commit(HandMadeLogs.rows("1 a 2 y"));
    WriteStat spanning = logs.write(logs.begin(), HandMadeLogs.rows("2 a 2 spanning"));
    InstantTime plan = Compactions.scheduleAsHudi(table);
    Compactions.execute(
        table,
        new Planner(table.open(), MAJOR).adoptNext(table.timeline(), Duration.ZERO).orElseThrow());

    assertThat(Steps.committer(table).advance(plan))
        .isInstanceOf(
            version == TableVersion.SIX ? PlanStatus.Waiting.class : PlanStatus.Ended.class);
    logs.complete(spanning);
    Compactions.compact(table);

    assertThat(table.timeline().isCompleted(plan)).isTrue();
    assertThat(logs.scores.read(Query.snapshot().readOptimized()))
        .containsExactlyInAnyOrder("1 a 2 y", "2 a 2 spanning");
  }

  @Test
  void earlierWriteThatChecksConflictsEndsFirstSinceItWouldFail() {
    HandMadeLogs logs = new HandMadeLogs(folder, TableVersion.NINE, Scores.PLAIN, "1 a 1 x");
    TestTable table = logs.scores.table;
    logs.commit(HandMadeLogs.rows("1 a 2 y"));
    InstantTime write = logs.begin();
    new Heartbeat(table.open().storage(), write).beat();
    InstantTime plan = Compactions.execute(table, Compactions.plan(table, MAJOR));
    assertThat(Steps.committer(table).advance(plan)).isInstanceOf(PlanStatus.Waiting.class);

    logs.complete(logs.write(write, HandMadeLogs.rows("1 a 3 z")));

    assertThat(Steps.committer(table).advance(plan)).isInstanceOf(PlanStatus.Ended.class);
    assertThat(logs.scores.read()).containsExactly("1 a 3 z");
  }

  /** On version 6 the new base file hides such a log, which is named after the old slice. */
  @Test
  void logThatAnEarlierWriteAddsAfterThePlanIsTakenIn() throws IOException {
    HandMadeLogs logs =
        new HandMadeLogs(folder, TableVersion.SIX, Scores.PLAIN, "1 a 1 x", "2 a 1 x");
    logs.commit(HandMadeLogs.rows("1 a 2 y"));
    WriteStat late = logs.write(logs.begin(), HandMadeLogs.rows("2 a 2 late"));
    Path unwritten = Files.move(logs.pathOf(late), folder.resolve("unwritten"));
    InstantTime plan = Compactions.scheduleAsHudi(logs.scores.table);
    Files.move(unwritten, logs.pathOf(late));
    logs.complete(late);

    new TableServiceRunner(logs.scores.table.open()).endPending(MAJOR);

    assertThat(logs.scores.table.timeline().isCompleted(plan)).isTrue();
    assertThat(logs.scores.read(Query.snapshot().readOptimized()))
        .containsExactlyInAnyOrder("1 a 2 y", "2 a 2 late");
  }

  @Test
  void groupThatIsDroppedAfterItsRewriteGetsNoNewFile() {
    TestTable table = Compactions.withLogs(folder, TableVersion.NINE).table;
    FileGroupId dropped = table.slices().get(0).group();
    InstantTime plan = Compactions.execute(table, Compactions.plan(table, MAJOR));
    try (Transaction transaction = Transaction.begin(table.open(), Duration.ZERO)) {
      InstantFile drop = InstantFile.inflight(transaction.newInstantTime(), Action.REPLACE_COMMIT);
      transaction.publish(drop, new byte[0]);
      transaction.complete(
          drop, new CommitMetadata("DELETE_PARTITION", List.of(), List.of(dropped), Map.of()));
    }

    Compactions.compact(table);

    Timeline timeline = table.timeline();
    assertThat(timeline.metadata(timeline.write(plan).orElseThrow()).writeStats())
        .map(WriteStat::group)
        .hasSize(1)
        .doesNotContain(dropped);
  }

  @Test
  void waitForADeadWriteIsReportedAsTroubleUntilThatIsRolledBack() {
    HandMadeLogs logs = new HandMadeLogs(folder, TableVersion.SIX, Scores.PLAIN, "1 a 1 x");
    TestTable table = logs.scores.table;
    logs.commit(HandMadeLogs.rows("1 a 2 y"));
    logs.begin();
    Compactions.scheduleAsHudi(table);
    new Planner(table.open(), MAJOR).adoptNext(table.timeline(), Duration.ZERO);
    CommitterService service =
        new CommitterService(table.tables(), messages -> {}, new SimpleMeterRegistry());
    BooleanSupplier hasTrouble =
        () -> {
          service.handle(new PlanMessage.TableWatched(table.location(), 0));
          service.runDueWork();
          return service.tableFailure(table.location()).isPresent();
        };
    assertThat(hasTrouble.getAsBoolean()).isFalse();

    table.clock().pass(Duration.ofMinutes(31));
    assertThat(hasTrouble.getAsBoolean()).isTrue();

    FailedWriteCleaner.rollBack(table.open(), Duration.ZERO);
    assertThat(hasTrouble.getAsBoolean()).isFalse();
  }

  @Test
  void versionSixIsNotPlannedDuringAWrite() {
    HandMadeLogs logs = new HandMadeLogs(folder, TableVersion.SIX, Scores.PLAIN, "1 a 1 x");
    logs.commit(HandMadeLogs.rows("1 a 2 y"));
    InstantTime write = logs.begin();

    assertThatThrownBy(() -> Compactions.plan(logs.scores.table, MAJOR))
        .hasMessageContaining("while its deltacommit " + write + " is pending");
    assertThat(logs.scores.table.timeline().pendingWrites()).hasSize(1);
  }

  @Test
  void mostLogsGoFirstAndTheRestWaitsForTheNextPlan() {
    TestTable table =
        Compactions.withLogs(folder, TableVersion.NINE)
            .table
            .set("hoodie.compaction.target.io", "0");

    Proposal first = Compactions.compact(table).proposal();

    assertThat(first.groups()).map(ClusteringGroup::partition).containsExactly("city=b");
    assertThat(first.partitionsLeft()).containsExactly("city=a");
    assertThat(first.skips().get(0).reason()).contains("hoodie.compaction.target.io");
    assertThat(Compactions.compact(table).proposal().groups())
        .map(ClusteringGroup::partition)
        .containsExactly("city=a");
  }

  @Test
  void damagedLogUnderALaterOneOfVersionSixKeepsThePlanPendingUntilItIsMended() throws IOException {
    Scores scores = Compactions.withLogs(folder, TableVersion.SIX);
    TestTable table = scores.table;
    ScheduledPlan plan = Compactions.plan(table, MAJOR);
    scores.upsert("2 a 3 attached");
    List<String> rows = table.rows();
    Path log = folder.resolve(table.slices().get(0).asInput().logPaths().get(0));
    byte[] whole = Files.readAllBytes(log);
    Files.write(log, Arrays.copyOf(whole, whole.length - 9));

    assertThat(Compactions.compact(table).endings())
        .singleElement()
        .satisfies(
            ending ->
                assertThat(ending.summary())
                    .contains("stays pending", String.valueOf(log.getFileName())));
    assertThat(Steps.committer(table).advance(plan.time())).isInstanceOf(PlanStatus.Retrying.class);
    assertThatThrownBy(() -> new Cancellation(table.open(), plan.time(), true).run(Duration.ZERO))
        .hasMessageContaining("it is a compaction");
    assertThat(Doctor.examine(table.open(), new InlineServices()))
        .anyMatch(finding -> finding.text().contains("has failed 1 time"));

    Files.write(log, whole);
    table.clock().pass(Duration.ofSeconds(31));
    assertThat(Steps.committer(table).advance(plan.time()))
        .isInstanceOfSatisfying(
            PlanStatus.Rewriting.class,
            left -> assertThat(left.unfinished()).as("the other slice stays staged").hasSize(1));
    Compactions.execute(table, plan);
    Steps.committer(table).advance(plan.time());
    Steps.committer(table).clearUp(messages -> {});

    Steps.assertAtRest(table, rows);
  }

  @Test
  void rollbackInMidCommitDeletesOnlyTheOutputs() {
    Scores scores = Compactions.withLogs(folder, TableVersion.SIX);
    TestTable table = scores.table;
    InstantTime plan = Compactions.execute(table, Compactions.plan(table, MAJOR));
    scores.upsert("2 a 3 attached");
    List<String> rows = table.rows();
    Steps.commitUntilMoved(table, plan);

    Steps.committer(table).fail(plan, "A test says so.");

    assertThat(table.timeline().write(plan).orElseThrow().state()).isEqualTo(State.REQUESTED);
    assertThat(table.files()).noneMatch(file -> file.endsWith(plan + ".parquet"));
    assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(Compactions.compact(table).endings().get(0).plan()).isEqualTo(plan);
    Steps.assertAtRest(table, rows);
  }

  @Test
  void fileOfAnEarlierRunIsRolledBackAndNeverCommitted() {
    TestTable table = Compactions.withLogs(folder, TableVersion.NINE).table;
    List<String> rows = table.rows();
    InstantTime plan = Compactions.execute(table, Compactions.plan(table, MAJOR));
    FileGroupId group = table.slices().get(0).group();
    table
        .open()
        .storage()
        .createIfAbsent(group.pathOf(BaseFile.nameOf(group.fileId(), "9-9-9", plan)), new byte[4]);

    assertThat(Steps.committer(table).advance(plan)).isInstanceOf(PlanStatus.Retrying.class);
    Compactions.compact(table);

    Steps.assertAtRest(table, rows);
  }

  @Test
  void outputThatTheMergeDoesNotExplainIsRefused() {
    TestTable table = Compactions.withLogs(folder, TableVersion.NINE).table;
    InstantTime plan = Compactions.execute(table, Compactions.plan(table, MAJOR));
    Attempt attempt = new Staging(table.open().storage(), plan).attempts(0).get(0);
    Manifest honest = attempt.manifest().orElseThrow();
    table.open().storage().delete(attempt.stagedPath(0).replace("0.staged", "manifest.json"));
    attempt.finish(
        new Manifest(
            0,
            attempt.id(),
            "e",
            honest.files(),
            List.of(new AppliedLogs(honest.merges().get(0).slice(), 0, 1, 0))));

    assertThat(Steps.committer(table).advance(plan))
        .isInstanceOfSatisfying(
            PlanStatus.Retrying.class,
            retrying ->
                assertThat(retrying.retry().reason())
                    .contains("hold 2 rows, but their rewrite has 1"));
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void logCompactionLeavesTheBaseFilesAndComesToRest(TableVersion version) {
    Scores scores = Compactions.withLogs(folder, version);
    TestTable table = scores.table.set(MIN_BLOCKS, "2");
    scores.upsert("2 a 3 z", "1 a 3 gone");
    List<String> rows = table.rows();
    List<String> bases = table.files().stream().filter(file -> file.endsWith(".parquet")).toList();

    TableServiceRunner.Report report = Compactions.run(table, MINOR);

    assertThat(report.proposal().groups())
        .map(ClusteringGroup::partition)
        .containsExactly("city=a");
    assertThat(
            new LogScanner(table.open(), table.timeline())
                .scan(table.slices().get(0).asInput())
                .instants())
        .containsExactly(report.endings().get(0).plan());
    assertThat(table.files()).filteredOn(file -> file.endsWith(".parquet")).isEqualTo(bases);
    Steps.assertAtRest(table, rows);
    assertThat(Compactions.run(table, MINOR).endings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(TableVersion.class)
  void logCompactionGivesWayToALaterWriteOnlyOnVersionSix(TableVersion version) {
    Scores scores = Compactions.withLogs(folder, version);
    scores.upsert("1 a 3 z");
    InstantTime plan =
        Compactions.execute(
            scores.table, Compactions.plan(scores.table.set(MIN_BLOCKS, "2"), MINOR));
    scores.upsert("1 a 3 later");

    Steps.committer(scores.table).advance(plan);

    Timeline timeline = scores.table.timeline();
    assertThat(timeline.metadata(timeline.write(plan).orElseThrow()).writeStats())
        .hasSize(version == TableVersion.SIX ? 0 : 1);
    assertThat(scores.read()).contains("1 a 3 later");
  }

  @Test
  void clusteringByHandAppliesLogsAndReplacesAGroupWithNoRowLeftByNothing() {
    Scores scores = Compactions.withLogs(folder, TableVersion.EIGHT);
    scores.upsert("3 b 3 gone");
    List<String> rows = scores.table.rows();
    assertThat(Steps.cluster(scores.table).endings())
        .as("the services leave lone slices to compaction")
        .isEmpty();

    Steps.cluster(scores.table.set("windrow.clustering.size.ratio.percent", "0"));

    Steps.assertAtRest(scores.table, rows);
    assertThat(scores.table.slices()).singleElement().matches(slice -> !slice.hasLogFiles());
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void sliceWithNoBaseFileIsCompactedOrClustered(TableVersion version) throws IOException {
    for (PlanKind kind : List.of(MAJOR, new Clustering())) {
      HandMadeLogs logs =
          new HandMadeLogs(folder.resolve(kind.label()), version, Scores.PLAIN, "1 a 1 x");
      TestTable table = logs.scores.table.set("windrow.clustering.size.ratio.percent", "0");
      logs.commit(HandMadeLogs.rows("2 a 2 y", "3 a 2 y"), HandMadeLogs.delete("3", 2));
      Files.delete(table.root().resolve(logs.slice().asInput().basePath()));
      table.archiveAllButLast(); // No active commit lists the base file.

      assertThat((kind == MAJOR ? Compactions.compact(table) : Steps.cluster(table)).endings())
          .hasSize(1);

      assertThat(logs.scores.read(Query.snapshot().readOptimized())).containsExactly("2 a 2 y");
    }
  }
}
