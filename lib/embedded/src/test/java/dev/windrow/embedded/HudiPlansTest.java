package dev.windrow.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.windrow.committer.Standing;
import dev.windrow.events.PlanMessage.Ending;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.PlannerService;
import dev.windrow.table.TableVersion;
import dev.windrow.table.TransientException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.HookedStorage;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans that pass between Hudi and Windrow. */
class HudiPlansTest {
  @TempDir Path root;

  private TestTable fill(TableVersion version) {
    return new TestTable(root, version).commits(3, "a");
  }

  @ParameterizedTest
  @EnumSource(names = {"SIX", "NINE"})
  void oldPlanOfHudisIsCarriedOutUnderItsOwnInstantAndOrder(TableVersion version) {
    TestTable table = fill(version);
    List<String> rows = table.rows();
    InstantTime plan = table.scheduleAsHudi(table.slices(), "score");
    table.clock().pass(Duration.ofDays(3));
    assertThat(PlannerService.hasWork(table.open(), table.timeline())).isTrue();

    assertThat(Steps.cluster(table).endings())
        .extracting(PlanEnded::plan, PlanEnded::ending)
        .containsExactly(tuple(plan, Ending.COMPLETED));

    Steps.assertAtRest(table, rows);
    List<Long> scores = new ArrayList<>();
    table.forEachRow(row -> scores.add((Long) row.get("score")));
    assertThat(scores).isSorted();
  }

  @Test
  void planOfHudisYieldsToAnUpdateThatItDidNotSee() {
    TestTable table = fill(TableVersion.NINE);
    FileSlice input = table.slices().get(0);
    table.scheduleAsHudi(table.slices());
    table.finishUpdate(input, table.beginUpdate(input));

    assertThat(Steps.cluster(table).endings())
        .map(PlanEnded::ending)
        .containsExactly(Ending.YIELDED, Ending.COMPLETED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"switched off", "running", "custom strategy"})
  void planIsLeftToHudi(String why) {
    TestTable table = fill(TableVersion.NINE);
    InstantTime plan = table.scheduleAsHudi(table.slices());
    switch (why) {
      case "switched off" -> table.set("windrow.clustering.run.hudi.plans", "false");
      case "running" -> table.put(InstantFile.inflight(plan, Action.CLUSTERING));
      default -> {
        Storage storage = table.open().storage();
        String path = table.timeline().pathOf(InstantFile.requested(plan, Action.CLUSTERING));
        String bytes = new String(storage.read(path).orElseThrow(), ISO_8859_1);
        storage.delete(path);
        storage.createIfAbsent(
            path, bytes.replace("SortAndSize", "OwnStrategy").getBytes(ISO_8859_1));
      }
    }
    List<String> files = table.files();

    assertThat(Steps.cluster(table).endings()).isEmpty();
    assertThat(table.files()).isEqualTo(files);
  }

  @ParameterizedTest
  @ValueSource(strings = {"outcome-1.json", "draft-"})
  void hudiGoingInflightInTheSameMomentKeepsThePlan(String step) {
    TestTable table = fill(TableVersion.NINE);
    InstantTime plan = Steps.planAndExecute(table);
    HookedStorage.Hook hudi =
        (verb, path, hasLanded) -> {
          if (path.contains(step)) {
            table.put(InstantFile.inflight(plan, Action.CLUSTERING));
          }
        };
    try {
      assertThat(Steps.committer(table, hudi).advance(plan)).isEqualTo(new Standing.TakenOver());
    } catch (TransientException lostTheRace) {
      assertThat(lostTheRace).hasMessageContaining("inflight first");
    }

    assertThat(Steps.committer(table).advance(plan)).isEqualTo(new Standing.TakenOver());
    assertThat(table.files()).noneMatch(path -> path.endsWith(plan + ".parquet"));
  }

  @Test
  void filesAlreadyMovedAreTakenBackWhenHudiStartsWriting() {
    TestTable table = fill(TableVersion.NINE);
    InstantTime plan = Steps.planAndExecute(table);
    Steps.commitUntilMoved(table, plan);
    new Markers(table.open().storage(), plan)
        .markCreated("city=a/hudi-0_0-1-1_" + plan + ".parquet");

    assertThat(Steps.committer(table).advance(plan)).isEqualTo(new Standing.TakenOver());
    assertThat(table.files()).noneMatch(path -> path.endsWith(plan + ".parquet"));
  }
}
