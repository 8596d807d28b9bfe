package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.committer.CommitterService;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.RewriteTask;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.plan.ScheduledPlan;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.TableVersion;
import dev.windrow.table.view.FileSlice;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A compaction that outlasts its deadline keeps what it has done. */
class CompactionDeadlineTest {
  private final SentMessages sent = new SentMessages();

  @TempDir Path folder;
  private Scores scores;
  private TestTable table;
  private ScheduledPlan plan;
  private CommitterService committer;

  private List<RewriteTask> plan(int slices) {
    scores =
        new ServedScores(
            folder, TableVersion.NINE, Scores.PLAIN, ClientSettings.TableType.MERGE_ON_READ);
    table = scores.table.set("windrow.plan.deadline", "6s");
    for (Operation operation : List.of(Operation.BULK_INSERT, Operation.UPSERT)) {
      scores.write(
          operation,
          IntStream.range(0, slices)
              .mapToObj(id -> "%d c%d 1 %s".formatted(id, id, operation))
              .toArray(String[]::new));
    }
    plan = Compactions.plan(table, new Compaction());
    committer = new CommitterService(table.tables(), sent, new SimpleMeterRegistry());
    return RewriteTask.forEachGroup(plan.table(), plan.time(), plan.plan());
  }

  private void lookAfter(int seconds) {
    table.clock().pass(Duration.ofSeconds(seconds));
    committer.handle(new PlanMessage.TableWatched(table.location(), 0));
    committer.runDueWork();
  }

  @Test
  void progressExtendsTheDeadlineAndNoTaskIsSentTwice() {
    for (RewriteTask task : plan(12)) {
      Steps.execute(table, task);
      lookAfter(3);
    }

    assertThat(table.timeline().isCompleted(plan.time())).isTrue();
    assertThat(sent.of(RewriteTask.class)).isEmpty();
  }

  @Test
  void silenceLeadsToARestAndThenOnlyTheMissingTasksGoAgain() {
    List<RewriteTask> tasks = plan(4);
    tasks.subList(0, 3).forEach(task -> Steps.execute(table, task));
    table.set("windrow.lease", "2s");
    committer = new CommitterService(table.tables(), sent, new SimpleMeterRegistry());

    lookAfter(7);
    assertThat(PlanRetry.afterFailure(table.open(), plan.time())).isPresent();
    lookAfter(20);
    assertThat(sent.of(RewriteTask.class)).isEmpty();
    lookAfter(14);
    assertThat(sent.of(RewriteTask.class)).containsExactly(tasks.get(3));

    Steps.execute(table, tasks.get(3));
    lookAfter(1);
    assertThat(table.slices()).noneMatch(FileSlice::hasLogFiles);
    assertThat(table.timeline().rollbacks()).isEmpty();
  }

  @Test
  void groupThatFinishesDuringARestEndsIt() {
    List<RewriteTask> tasks = plan(2);
    lookAfter(21);
    assertThat(PlanRetry.afterFailure(table.open(), plan.time())).isPresent();

    table.clock().pass(Duration.ofSeconds(1));
    Steps.execute(table, tasks.get(0));
    lookAfter(1);

    assertThat(PlanRetry.afterFailure(table.open(), plan.time())).isEmpty();
  }

  @Test
  void nextPlanIsSizedFromTheRateAndAnotherFollowsIt() {
    List<RewriteTask> tasks = plan(8);
    for (RewriteTask task : tasks) {
      table.clock().pass(Duration.ofSeconds(3));
      Steps.execute(table, task);
    }
    lookAfter(0);
    table.set("windrow.plan.deadline", "24s").set("hoodie.compact.inline.max.delta.commits", "2");
    for (int commit = 0; commit < 2; commit++) {
      scores.upsert(
          IntStream.range(0, 8)
              .mapToObj(id -> "%d c%d 2 z".formatted(id, id))
              .toArray(String[]::new));
    }
    PlannerService planner = new PlannerService(table.tables(), sent, new SimpleMeterRegistry());

    for (int plans = 0; plans < 2; plans++) {
      planner.handle(new PlanMessage.TableWatched(table.location(), 0));
      planner.runDueWork();
      sent.of(RewriteTask.class).forEach(task -> Steps.execute(table, task));
      lookAfter(0);
    }

    List<PlanMessage.PlanScheduled> scheduled = sent.of(PlanMessage.PlanScheduled.class);
    assertThat(scheduled).hasSize(2);
    assertThat(scheduled.get(0).groups()).isBetween(2, 4);
    assertThat(table.slices()).noneMatch(FileSlice::hasLogFiles);
  }
}
