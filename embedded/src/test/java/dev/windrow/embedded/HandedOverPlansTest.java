package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of Hudi's plans Windrow takes from a writer that uses a table service manager. */
class HandedOverPlansTest {
  private TestTable table;
  private InstantTime plan;

  @BeforeEach
  void scheduleClustering(@TempDir Path root) {
    table = new TestTable(root, TableVersion.NINE).commits(3, "a");
    plan = table.scheduleAsHudi(table.slices());
    table.set("windrow.manager.port", "9091");
  }

  private void handOver(String actions) {
    table.set("hoodie.table.service.manager.enabled", "true");
    table.set("hoodie.table.service.manager.actions", actions);
  }

  private boolean isTaken() {
    return PlannerService.hasWork(table.open(), table.timeline());
  }

  @ParameterizedTest
  @ValueSource(strings = {"compaction,clustering", "compaction, replacecommit"})
  void clusteringThatIsHandedOverIsRunAtOnce(String actions) {
    handOver(actions);

    assertThat(Steps.cluster(table).endings()).map(PlanEnded::plan).containsExactly(plan);
  }

  @Test
  void soIsOneThatTheWriterOnlySchedules() {
    handOver("clean");
    table.set("hoodie.clustering.schedule.inline", "true");

    assertThat(isTaken()).isTrue();
  }

  @Test
  void clusteringThatTheWriterKeepsIsLeftUntilTheWriterCountsAsDead() {
    handOver("compaction,clean");
    table.clock().pass(Duration.ofMinutes(1));
    assertThat(isTaken()).isFalse();

    table.clock().pass(Duration.ofDays(3));
    assertThat(isTaken()).isTrue();
  }

  @Test
  void withoutTheWritersSettingsTheWriterGetsALeaseToBegin() {
    assertThat(isTaken()).isFalse();

    table.clock().pass(Duration.ofMinutes(1));
    assertThat(isTaken()).isTrue();
  }
}
