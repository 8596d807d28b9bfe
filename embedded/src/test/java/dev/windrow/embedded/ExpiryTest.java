package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.replace.ExpiryPlan;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.events.PlanMessage;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.staging.OperatorRequests;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpiryTest {
  private static final String TTL = "hoodie.partition.ttl.";
  private static final String LIMIT = "windrow.expire.max.percent";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"SIX", "NINE"})
  void onlyAWriteMakesAPartitionYoungAndArchivalMakesNoneOld(TableVersion version) {
    Scores scores =
        aged(
            new ServedScores(
                folder, version, Scores.PLAIN, ClientSettings.TableType.MERGE_ON_READ));
    scores.write(
        Operation.BULK_INSERT,
        "1 clustered 1 x",
        "2 compacted 1 x",
        "3 logged 1 x",
        "4 folded 1 x");
    scores.write(Operation.BULK_INSERT, "5 clustered 1 x");
    scores.upsert("2 compacted 2 x");
    scores.table.clock().pass(Duration.ofDays(29));
    assertThat(expired(scores)).isEmpty();

    scores.upsert("4 folded 2 x");
    Compactions.compact(scores.table);
    Steps.cluster(scores.table);
    scores.upsert("3 logged 2 x");
    scores.upsert("6 new 1 x");
    scores.table.clock().pass(Duration.ofDays(2));
    assertThat(scores.table.timeline().completedWrites()).hasSize(8);
    assertThat(expired(scores)).containsExactly("city=clustered", "city=compacted");

    scores.table.set("hoodie.clean.commits.retained", "1");
    new TableServiceRunner(scores.table.open()).clean();
    scores.table.archiveAllButLast();
    ExpiryPlan preview = scores.client().partitions().previewExpiry();
    assertThat(scores.client().partitions().expire(false).plan().drop()).isEqualTo(preview.drop());
    assertThat(scores.read())
        .containsExactlyInAnyOrder("3 logged 2 x", "4 folded 2 x", "6 new 1 x");
  }

  @Test
  void withoutItsArchiveATableKeepsWhatMayBeYoung() {
    Scores scores =
        aged(
            new ServedScores(
                folder, TableVersion.SIX, Scores.PLAIN, ClientSettings.TableType.MERGE_ON_READ));
    scores.upsert("1 old 1 x", "2 logged 1 x");
    scores.table.clock().pass(Duration.ofDays(31));
    scores.upsert("2 logged 2 x", "3 new 1 x");
    scores.upsert("4 newest 1 x");
    scores.table.archiveAllButLast();
    scores.table.open().storage().deleteTree(".hoodie/archived");

    assertThat(expired(scores)).containsExactly("city=old");
  }

  @Test
  void byCreationAWriteDoesNotCountButADropDoes() {
    Scores scores = aged(new ServedScores(folder));
    scores.upsert("1 a 1 x", "2 b 1 x");
    scores.table.clock().pass(Duration.ofDays(31));
    scores.client().partitions().drop(List.of("city=b"));
    scores.upsert("1 a 2 x", "2 b 2 x", "3 c 1 x");
    assertThat(expired(scores)).isEmpty();

    scores.table.set(TTL + "management.strategy.type", "KEEP_BY_CREATION_TIME");
    assertThat(expired(scores)).containsExactly("city=a");
    scores.table.set(
        TTL + "strategy.class", "org.apache.hudi.table.action.ttl.strategy.KeepByTimeStrategy");
    assertThat(expired(scores)).isEmpty();
    scores.table.set(TTL + "strategy.class", "my.Strategy");
    assertThatThrownBy(() -> expired(scores)).hasMessageContaining("my.Strategy");
  }

  @Test
  void byCreationAFolderThatWasEmptyIsAsYoungAsItsNewRows() {
    Scores scores = aged(new ServedScores(folder));
    scores.table.set(TTL + "management.strategy.type", "KEEP_BY_CREATION_TIME");
    scores.upsert("1 dropped 1 x", "2 emptied 1 x", "3 overwritten 1 x");
    scores.client().partitions().drop(List.of("city=dropped"));
    scores.table.clock().pass(Duration.ofDays(31));
    scores.write(Operation.INSERT_OVERWRITE_TABLE, "3 overwritten 2 x");
    scores.upsert("1 dropped 2 x", "2 emptied 2 x");
    scores.upsert("1 dropped 3 x");
    scores.write(Operation.INSERT_OVERWRITE, "1 dropped 4 x");

    assertThat(expired(scores)).containsExactly("city=overwritten");
    scores.table.clock().pass(Duration.ofDays(31));
    assertThat(expired(scores)).hasSize(3);
  }

  @Test
  void tooLargeAShareNeedsForceAlsoIfOneRunTakesLess() {
    Scores scores = threeOldAndOneNew();
    scores.table.set(LIMIT, "60").set(TTL + "strategy.max.delete.partitions", "1");
    List<String> before = scores.table.files();

    assertThatThrownBy(() -> scores.client().partitions().expire(false))
        .hasMessageContainingAll(LIMIT, "--force");
    assertThat(scores.table.files()).isEqualTo(before);

    assertThat(scores.client().partitions().expire(true).plan().postponed())
        .containsOnlyKeys("city=b", "city=c");
    scores.table.set(TTL + "strategy.partition.selected", "city=c,city=new");
    scores.client().partitions().expire(false);
    assertThat(scores.read()).containsExactlyInAnyOrder("2 b 1 x", "4 new 1 x");
  }

  @Test
  void aPartitionThatIsBeingWrittenIsKept() {
    Scores scores = threeOldAndOneNew();
    TableClient overtaken = scores.clientOvertakenBy(() -> scores.upsert("1 a 2 y"));
    assertThatThrownBy(() -> overtaken.partitions().expire(false))
        .isInstanceOf(WriteConflictException.class);

    scores
        .clientInterruptedBy(
            () ->
                assertThat(scores.client().partitions().expire(false).plan().postponed())
                    .containsOnlyKeys("city=b"))
        .write(Operation.UPSERT, Scores.rows("2 b 2 y"));

    assertThat(scores.read()).containsExactlyInAnyOrder("1 a 2 y", "2 b 2 y", "4 new 1 x");
  }

  @Test
  void theServiceDropsOnlyIfNamedUnpausedAndWithinTheLimit() {
    Scores scores = threeOldAndOneNew();
    TestTable table = scores.table;
    OperatorRequests requests = new OperatorRequests(table.open().storage());
    assertServiceLeaves(4, scores);
    table.set("windrow.services", "expire").set(LIMIT, "50");
    assertServiceLeaves(4, scores);
    table.set(LIMIT, "80").set(TTL + "strategy.max.delete.partitions", "2");
    requests.pause(table.clock().now());
    assertServiceLeaves(4, scores);

    requests.resume();
    assertThat(PlannerService.hasWork(table.open(), table.timeline())).isTrue();
    assertServiceLeaves(1, scores);
  }

  @Test
  void aRunningServiceFindsWhatExpiresLater() {
    Scores scores = threeOldAndOneNew();
    scores.table.set("windrow.services", "expire").set(ExpirySettings.DAYS.key(), "32");
    PlannerService planner =
        new PlannerService(scores.table.tables(), new SentMessages(), new SimpleMeterRegistry());
    prompt(planner, scores);
    assertThat(scores.read()).hasSize(4);

    scores.table.clock().pass(Duration.ofHours(25));
    prompt(planner, scores);

    assertThat(scores.read()).containsExactly("4 new 1 x");
  }

  private static void assertServiceLeaves(int rows, Scores scores) {
    prompt(
        new PlannerService(scores.table.tables(), new SentMessages(), new SimpleMeterRegistry()),
        scores);
    assertThat(scores.read()).hasSize(rows);
    assertThat(PlannerService.hasWork(scores.table.open(), scores.table.timeline())).isFalse();
  }

  private static void prompt(PlannerService planner, Scores scores) {
    planner.handle(new PlanMessage.TableWatched(scores.table.location(), 0));
    planner.runDueWork();
  }

  private Scores threeOldAndOneNew() {
    Scores scores = aged(new ServedScores(folder));
    scores.upsert("1 a 1 x", "2 b 1 x", "3 c 1 x");
    scores.table.clock().pass(Duration.ofDays(31));
    scores.upsert("4 new 1 x");
    return scores;
  }

  private static Scores aged(Scores scores) {
    scores.table.set(ExpirySettings.DAYS.key(), "30").set(LIMIT, "100");
    return scores;
  }

  private static List<String> expired(Scores scores) {
    return scores.client().partitions().previewExpiry().drop().paths();
  }
}
