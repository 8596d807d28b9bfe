package dev.windrow.committer;

import dev.windrow.events.RewriteTask;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.timeline.InstantTime;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The status of a plan after the committer has advanced it as far as it can. */
public sealed interface PlanStatus {
  /** A group that nobody is working on, with the number of attempts that failed or died. */
  record Unattended(RewriteTask task, int attempts) {}

  /**
   * Some groups are not done yet.
   *
   * @param unfinished every group that has no manifest, attended or not
   * @param quietSince when a group last finished, or else when the tasks were first due
   */
  record Rewriting(List<Unattended> unattended, Set<Integer> unfinished, Instant quietSince)
      implements PlanStatus {}

  /** The plan depends on a Hudi writer or another committer. */
  record Waiting(String reason) implements PlanStatus {}

  /** A Hudi writer is running the plan or rolling it back, so it is not Windrow's to end. */
  record TakenOver() implements PlanStatus {
    public String describe(String table, InstantTime plan) {
      return ("A Hudi writer has taken over plan %s of %s. Turn off its inline and async table"
              + " services. If it has died, Windrow rolls its run back after %s.")
          .formatted(plan, table, PlanDeadline.SETTING.key());
    }
  }

  /** The plan backs off, or a round has been rolled back. It stays, and is tried again. */
  record Retrying(PlanRetry retry) implements PlanStatus {}

  /** The plan is no longer pending. */
  record Ended() implements PlanStatus {}
}
