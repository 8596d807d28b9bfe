package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.PlanMessage;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans leave the files that writers keep updating for later, and still reach them. */
class HotFilesTest {
  private final SentMessages sent = new SentMessages();

  private TestTable table;
  private PlannerService planner;

  @BeforeEach
  void fill(@TempDir Path root) {
    table =
        new TestTable(root, TableVersion.NINE)
            .commits(3, "cold", "hot")
            .set("windrow.clustering.size.ratio.percent", "0");
    planner = new PlannerService(table.tables(), sent, new SimpleMeterRegistry());
    updateHotFiles();
    updateHotFiles();
  }

  private List<FileSlice> slicesOf(String city) {
    return table.slices().stream()
        .filter(slice -> slice.group().partition().equals("city=" + city))
        .toList();
  }

  /** Two of the hot partition's files, in a commit each. */
  private void updateHotFiles() {
    slicesOf("hot").stream()
        .limit(2)
        .forEach(slice -> table.finishUpdate(slice, table.beginUpdate(slice)));
  }

  private void serveAfter(int seconds) {
    table.clock().pass(Duration.ofSeconds(seconds));
    planner.handle(new PlanMessage.TableWatched(table.location(), 0));
    planner.runDueWork();
    new TableServiceRunner(table.open()).endPending(new Clustering());
  }

  @Test
  void dryRunNamesTheHotFilesThatItLeaves() {
    Proposal proposal =
        CommandPlanner.aroundWriters(table.open(), new Clustering(), table.timeline()).proposal();

    assertThat(proposal.groups()).map(ClusteringGroup::partition).containsExactly("city=cold");
    assertThat(proposal.skips()).contains(new Skip("city=hot", "2 files: " + HotGroups.REASON));
  }

  @Test
  void commandTakesThemInASecondPlanIfNoWriterShowsItself() {
    assertThat(Steps.cluster(table).endings()).hasSize(2);
    assertThat(table.slices()).hasSize(2);
  }

  @Test
  void servicesTakeTheColdFilesAtOnceAndTheHotOnesWhenTheyHaveCooled() {
    serveAfter(0);
    serveAfter(20);
    assertThat(slicesOf("cold")).hasSize(1);
    assertThat(slicesOf("hot")).hasSize(3);

    serveAfter(20);

    assertThat(slicesOf("hot")).hasSize(1);
  }

  @Test
  void filesThatAreAlwaysHotGetATurnInAGroupOfTheirOwn() {
    for (int seconds = 0; seconds < 60; seconds += 20) {
      serveAfter(seconds == 0 ? 0 : 20);
      updateHotFiles();
      assertThat(slicesOf("hot")).hasSize(3);
    }

    serveAfter(25);
    assertThat(slicesOf("hot")).hasSize(2);

    serveAfter(120);
    assertThat(slicesOf("hot")).as("once they have cooled").hasSize(1);
  }

  @Test
  void updatesThatLandOnAnyFileMakeGroupsSmallOnceAPlanHasLostOne() {
    table.clock().pass(Duration.ofHours(2));
    table.commits(9, "cold");
    InstantTime lost = Steps.planAndExecute(table);
    List<FileSlice> files = slicesOf("cold");
    files.subList(0, 2).forEach(slice -> table.finishUpdate(slice, table.beginUpdate(slice)));
    Steps.committer(table).advance(lost);

    Proposal next =
        CommandPlanner.aroundWriters(table.open(), new Clustering(), table.timeline()).proposal();

    assertThat(next.groups()).map(group -> group.inputs().size()).containsExactly(3, 3, 3, 3);
    assertThat(next.skips()).contains(new Skip("city=cold", HotGroups.SMALL_GROUPS));
  }
}
