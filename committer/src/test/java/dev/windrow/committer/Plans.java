package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.events.RewriteTask;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.plan.EarlierWrites;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.GroupRewrite;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanCodec;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import dev.windrow.testkit.HookedStorage;
import dev.windrow.testkit.TestTable;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;

/** Leaves on a table what a planner and its executors would, for a committer to find. */
final class Plans {
  private static final Clustering KIND = new Clustering();

  private Plans() {}

  static InstantTime schedule(TestTable test) {
    Table table = test.open();
    Timeline timeline = table.readTimeline();
    PlanProposer proposer = KIND.proposer(table, Exclusions.NONE);
    Plan plan = proposer.toPlan(proposer.propose(timeline), timeline, "test");
    try (Transaction transaction = Transaction.begin(table, Duration.ZERO)) {
      InstantTime time = transaction.newInstantTime();
      transaction.publish(
          InstantFile.requested(time, plan.kind().actionIn(table.version())),
          PlanCodec.encode(plan, table.storage()));
      EarlierWrites.note(KIND.commitRules(), table, table::readTimeline, time);
      return time;
    }
  }

  static InstantTime scheduleAndStage(TestTable test) {
    InstantTime time = schedule(test);
    stage(test, time, group -> true);
    return time;
  }

  static void stage(TestTable test, InstantTime time, IntPredicate groups) {
    Table table = test.open();
    Timeline timeline = table.readTimeline();
    Plan plan = timeline.pendingPlan(time).orElseThrow();
    for (RewriteTask task : RewriteTask.forEachGroup(table.location(), time, plan)) {
      if (groups.test(task.group())) {
        Attempt attempt =
            new Staging(table.storage(), time)
                .attempt(task.group(), table.platform().randomUuid().toString());
        attempt.start();
        GroupRewrite group = new GroupRewrite(table, timeline, plan, task, attempt);
        attempt.finish(KIND.rewrite(group, (done, total) -> {}).toManifest(task, attempt, "test"));
      }
    }
  }

  static Committer committer(TestTable table, HookedStorage.Hook hook) {
    return new Committer(table.tables(hook).open(table.location()), Duration.ZERO);
  }

  static Committer committer(TestTable table) {
    return committer(table, HookedStorage.Hook.NONE);
  }

  /** Leaves the plan inflight, with its first file where readers look. */
  static void commitUntilMoved(TestTable table, InstantTime plan) {
    assertThatThrownBy(
            () -> committer(table, HookedStorage.Hook.FAIL_AFTER_DATA_FILE).advance(plan))
        .hasMessage("Cut short.");
  }

  static void assertAtRest(TestTable table, List<String> rows) {
    assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(table.strayFiles()).isEmpty();
  }
}
