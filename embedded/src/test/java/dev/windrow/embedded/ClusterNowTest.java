package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.ResultMessage;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.staging.FailedGroups;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.TableVersion;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ClusterNowTest {
  private static final String STRATEGY = "hoodie.clustering.plan.strategy.";

  @TempDir Path root;

  @ParameterizedTest
  @EnumSource
  void smallFilesBecomeOneAPartitionAndASecondRunPlansNothing(TableVersion version) {
    TestTable table = new TestTable(root, version).commits(3, "a", "b");
    List<String> rows = table.rows();

    assertThat(Steps.cluster(table).endings())
        .extracting(
            PlanEnded::ending, PlanEnded::replacedFiles, PlanEnded::outputFiles, PlanEnded::rows)
        .containsExactly(tuple(Ending.COMPLETED, 6L, 2L, 60L));

    Steps.assertAtRest(table, rows);
    Set<Object> named = new HashSet<>();
    table.forEachRow(row -> named.add(row.get("_hoodie_file_name")));
    assertThat(table.slices())
        .<Object>map(slice -> slice.asInput().baseFile())
        .hasSize(2)
        .hasSameElementsAs(named);
    assertThat(Steps.cluster(table).endings()).isEmpty();
  }

  @Test
  void sortedRunOrdersRowsOnce() {
    TestTable table =
        new TestTable(root, TableVersion.NINE)
            .commits(3, "a")
            .set(STRATEGY + "sort.columns", "score");

    Steps.cluster(table);

    List<Long> scores = new ArrayList<>();
    table.forEachRow(row -> scores.add((Long) row.get("score")));
    assertThat(scores).hasSize(30).isSorted();
    assertThat(Steps.cluster(table).endings()).isEmpty();
  }

  @Test
  void partitionsBeyondTheGroupLimitAreReachedThoughAnotherKeepsGettingFiles() {
    TestTable table =
        new TestTable(root, TableVersion.NINE)
            .commits(2, "a-hot", "b", "c", "d")
            .set(STRATEGY + "max.num.groups", "1");

    for (int round = 0; round < 3; round++) {
      Steps.cluster(table);
      assertThat(new Clustering().newTrigger().evaluate(table.open(), table.timeline()).isDue())
          .as("due with no new commit")
          .isTrue();
      table.commit("a-hot");
    }
    Steps.cluster(table);

    assertThat(table.slices())
        .map(slice -> slice.group().partition())
        .containsOnlyOnce("city=b", "city=c", "city=d");
    Steps.cluster(table);
    assertThat(table.slices()).hasSize(4);
    assertThat(new Clustering().newTrigger().evaluate(table.open(), table.timeline()).isDue())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "loses-a-file|hold 30 rows, but their rewrite has 20",
        "boasts|20 rows, but its executor reported",
        "always-fails|failed 4 times. The disk is full."
      })
  void badRewriteIsNeverPublished(String strategy, String reason) {
    TestTable table =
        new TestTable(root, TableVersion.NINE)
            .commits(3, "a")
            .set("windrow.clustering.execution.strategy", strategy);
    List<String> files = table.files();

    PlanEnded ended = Steps.cluster(table).endings().get(0);

    assertThat(ended.ending()).isEqualTo(Ending.FAILED);
    assertThat(ended.reason()).contains(reason);
    assertThat(Quarantine.on(table.open())).isEmpty();
    assertThat(FailedGroups.on(table.open().storage()))
        .hasSize(1)
        .allSatisfy(note -> note.delete(table.open().storage()));
    table.clock().pass(Duration.ofHours(2));
    OrphanSweeper.sweep(table.open());
    assertThat(table.filesButRollbacks()).isEqualTo(files);
  }

  @Test
  void runThatWaitsForAWriterInVainLeavesNoPlanBehind() {
    TestTable table =
        new TestTable(root, TableVersion.NINE)
            .commits(3, "a")
            .set("hoodie.write.lock.wait_time_ms", "1000");
    InstantTime slow = Archives.freeTime(table);
    table.put(InstantFile.requested(slow, Action.COMMIT));

    assertThat(Steps.cluster(table).endings())
        .singleElement()
        .matches(ended -> ended.reason().contains("commit " + slow));
    assertThat(table.timeline().pendingOwnPlans()).isEmpty();
  }

  @Test
  void stopRollsThePlanBack() {
    TestTable table = new TestTable(root, TableVersion.NINE).commits(2, "a", "b");
    List<String> files = table.files();
    AtomicReference<TableServiceRunner> job = new AtomicReference<>();
    job.set(
        new TableServiceRunner(
            table.set("windrow.rewrite.threads", "1").open(),
            message -> {
              if (message instanceof ResultMessage.GroupFinished) {
                job.get().stop();
              }
            }));

    assertThat(job.get().run(new Clustering()).endings())
        .map(PlanEnded::ending)
        .containsExactly(Ending.FAILED);
    assertThat(table.filesButRollbacks()).isEqualTo(files);
  }
}
