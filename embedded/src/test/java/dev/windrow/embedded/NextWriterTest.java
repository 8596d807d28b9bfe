package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.EagerRollback;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Windrow's commits leave for Hudi's next write. Real Hudi judges it in the interop tests. */
class NextWriterTest {
  @TempDir Path folder;

  @Test
  void aWriteWithoutHeartbeatGetsAFileThatIsNoSignOfLifeOrDeath() {
    TestTable table = new TestTable(folder, TableVersion.SIX).commits(1, "a");
    InstantTime silent = request(table, Action.COMMIT);

    table.commit("a");
    assertThat(hasHeartbeat(table, silent)).isTrue();

    table.clock().pass(Duration.ofMinutes(29));
    table.commit("a");
    assertThat(table.timeline().isPending(silent)).isTrue();

    table.clock().pass(Duration.ofMinutes(2));
    table.commit("a");
    assertThat(table.timeline().hasRollbackOf(silent)).isTrue();
    assertThat(hasHeartbeat(table, silent)).isFalse();
  }

  @Test
  void aSilentWriteIsLeftToFlinkUntilItsRollbackIsAllowed() {
    TestTable table = new TestTable(folder, TableVersion.SIX).commits(1, "a");
    table.open().storage().createIfAbsent(".hoodie/.aux/view_storage_conf.properties", new byte[0]);
    InstantTime silent = request(table, Action.COMMIT);
    table.clock().pass(Duration.ofDays(1));

    table.commit("a");
    assertThat(table.timeline().isPending(silent)).isTrue();

    table.set("windrow.flink.allow", "rollback").commit("a");
    assertThat(table.timeline().hasRollbackOf(silent)).isTrue();
  }

  @Test
  void aCompactionGivesAHeartbeatFileToo() {
    TestTable table = Compactions.withLogs(folder, TableVersion.NINE).table;
    InstantTime silent = request(table, Action.DELTA_COMMIT);

    Compactions.compact(table);

    assertThat(table.timeline().pendingOwnPlans()).isEmpty();
    assertThat(hasHeartbeat(table, silent)).isTrue();
  }

  @Test
  void aWriteWhoseRollbackWasCutShortGetsAHeartbeatFile() {
    TestTable table = new TestTable(folder, TableVersion.NINE).commits(1, "a");
    InstantTime removed = Archives.freeTime(table);
    RollbackPlan plan = new RollbackPlan(Archives.freeTime(table), removed, "commit", List.of());
    table
        .open()
        .storage()
        .createIfAbsent(
            table.timeline().pathOf(InstantFile.requested(plan.time(), Action.ROLLBACK)),
            RollbackCodec.encodePlan(plan, List.of(), table.open().storage()));

    table.commit("a");

    assertThat(hasHeartbeat(table, removed)).isTrue();
  }

  @Test
  void aTableOnWhichHudiIsAlreadyStuckIsNamedAndMended() {
    TestTable table = new TestTable(folder, TableVersion.NINE).commits(1, "a");
    InstantTime silent = request(table, Action.COMMIT);
    assertThat(obstacle(table, silent)).isEmpty();
    InstantTime later = Archives.commit(table, Map.of());
    assertThat(obstacle(table, silent)).get().asString().contains(silent.text(), later.text());

    table.commit("a");

    assertThat(obstacle(table, silent)).isEmpty();
  }

  @Test
  void everyKindOfCommitRepeatsTheLatestValueOfEachRollingKey() {
    Scores scores = Compactions.withLogs(folder, TableVersion.NINE);
    TestTable table = scores.table;
    deltaCommit(table, Map.of("a", "old", "b", "kept", "other", "dropped"));
    deltaCommit(table, Map.of("a", "new", "b", ""));
    table.set("hoodie.write.rolling.metadata.keys", "a, b,absent");
    scores.upsert("1 a 99 z");
    table.set("hoodie.write.rolling.metadata.timeline.lookback.commits", "1");
    table.set("hoodie.log.compaction.blocks.threshold", "2");

    Compactions.run(table, new LogCompaction());
    Compactions.compact(table);
    scores.write(Operation.BULK_INSERT, "77 a 1 x");
    Steps.cluster(table);

    List<CommitMetadata> last = lastCommits(table, 5);
    assertThat(last)
        .map(CommitMetadata::operation)
        .containsExactly("UPSERT", "LOG_COMPACT", "COMPACT", "BULK_INSERT", "CLUSTER");
    assertThat(last)
        .allSatisfy(
            commit ->
                assertThat(commit.extra())
                    .containsKey("schema")
                    .doesNotContainKeys("other", "absent")
                    .containsEntry("a", "new")
                    .containsEntry("b", "kept"));
  }

  @Test
  void theLastCommitKeepsTheOffsetsOfKafkaConnect() {
    TestTable table = new TestTable(folder, TableVersion.SIX).commits(2, "a");
    Archives.commit(table, Map.of("kafka.commit.offsets", "0=17"));

    Steps.cluster(table);
    table.commit("a");

    assertThat(lastCommits(table, 2))
        .map(commit -> commit.extra().get("kafka.commit.offsets"))
        .containsExactly(null, "0=17");
  }

  private static InstantTime request(TestTable table, Action action) {
    InstantTime time = Archives.freeTime(table);
    table.put(InstantFile.requested(time, action));
    return time;
  }

  private static void deltaCommit(TestTable table, Map<String, String> extra) {
    Archives.write(
        table, Action.DELTA_COMMIT, new CommitMetadata("UPSERT", List.of(), List.of(), extra));
  }

  private static boolean hasHeartbeat(TestTable table, InstantTime write) {
    return new Heartbeat(table.open().storage(), write).lastBeat().isPresent();
  }

  private static Optional<String> obstacle(TestTable table, InstantTime write) {
    Timeline timeline = table.timeline();
    return EagerRollback.obstacle(table.open(), timeline, timeline.write(write).orElseThrow());
  }

  private static List<CommitMetadata> lastCommits(TestTable table, int count) {
    Timeline timeline = table.timeline();
    return timeline.completedWrites().stream()
        .skip(timeline.completedWrites().size() - count)
        .map(timeline::metadata)
        .toList();
  }
}
