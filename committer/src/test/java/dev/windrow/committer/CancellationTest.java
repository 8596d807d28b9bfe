package dev.windrow.committer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.TableVersion;
import dev.windrow.table.maintenance.OrphanSweeper;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CancellationTest {
  private TestTable table;
  private List<String> rows;

  @BeforeEach
  void fill(@TempDir Path root) {
    table = new TestTable(root, TableVersion.NINE).commits(3, "a");
    rows = table.rows();
  }

  private boolean cancel(InstantTime plan, boolean force) {
    boolean cancelled = new Cancellation(table.open(), plan, force).run(Duration.ZERO);
    Plans.committer(table).clearUp(new SentMessages());
    return cancelled;
  }

  private void assertCancelledOnce(InstantTime plan) {
    assertThat(cancel(plan, false)).isTrue();
    assertThat(cancel(plan, false)).isFalse();
    Plans.assertAtRest(table, rows);
    assertThat(table.slices()).hasSize(3);
  }

  @Test
  void endsAPlanThatNobodyHasBegun() {
    assertCancelledOnce(Plans.schedule(table));
  }

  @Test
  void endsAPlanWhoseFilesAreInThePartitions() {
    InstantTime plan = Plans.scheduleAndStage(table);
    Plans.commitUntilMoved(table, plan);
    List<String> before = table.files();
    List<String> named = new Cancellation(table.open(), plan, false).preview().orElseThrow();
    assertThat(table.files()).isEqualTo(before);

    assertCancelledOnce(plan);

    List<String> after = table.files();
    assertThat(before)
        .filteredOn(file -> file.startsWith("city=") && !after.contains(file))
        .isNotEmpty()
        .isEqualTo(named);
    assertThat(table.timeline().hasRollbackOf(plan)).isTrue();
  }

  @Test
  void endsAPlanThatHudiScheduled() {
    assertCancelledOnce(table.scheduleAsHudi(table.slices()));
  }

  @Test
  void planThatHudiRunsNeedsForceAndItsLateFilesAreSwept() {
    InstantTime plan = table.scheduleAsHudi(table.slices());
    table.put(InstantFile.inflight(plan, Action.CLUSTERING));
    Storage storage = table.open().storage();
    storage.createIfAbsent("city=a/early-0_0-1-1_" + plan + ".parquet", new byte[4]);

    assertThatThrownBy(() -> cancel(plan, false)).hasMessageContaining("--force");
    assertThat(cancel(plan, true)).isTrue();

    String late = "city=a/late-0_0-1-1_" + plan + ".parquet";
    storage.createIfAbsent(
        ".hoodie/.temp/" + plan + "/MARKERS0", (late + ".marker.CREATE\n").getBytes(UTF_8));
    storage.createIfAbsent(late, new byte[4]);
    OrphanSweeper.sweep(table.open());
    Plans.assertAtRest(table, rows);
  }

  @Test
  void refusesAllButPendingClusteringAndChangesNothing() {
    InstantTime completed = Plans.scheduleAndStage(table);
    Plans.committer(table).advance(completed);
    InstantTime write = table.begin("b").time();
    InstantTime compaction = new InstantTime(write + "1");
    table.put(InstantFile.requested(compaction, Action.COMPACTION));
    List<String> files = table.files();

    assertThatThrownBy(() -> cancel(completed, true)).hasMessageContaining("has completed");
    assertThatThrownBy(() -> cancel(write, true)).hasMessageContaining("it is a commit");
    assertThatThrownBy(() -> cancel(compaction, true)).hasMessageContaining("it is a compaction");
    assertThat(table.files()).isEqualTo(files);
  }
}
