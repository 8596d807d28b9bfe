package dev.windrow.committer;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Backoff;
import dev.windrow.table.Table;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Makes a plan that cannot be removed back off. Its finished groups stay staged. */
final class PlanRest {
  private static final Duration LONGEST_SILENCE = Duration.ofDays(1);

  private PlanRest() {}

  /**
   * Backs off if no group has finished for a whole deadline, which also ends attempts that hang.
   * Each rest in a row doubles that time, so that a group which is only slow still finishes.
   */
  static void beginIfSilent(PendingPlan pending, GroupStatuses groups) {
    Table table = pending.table();
    Duration allowed =
        new Backoff(table.settings().get(PlanDeadline.SETTING), LONGEST_SILENCE)
            .after(failuresInARow(pending, groups) + 1);
    PlanStatus.Rewriting status = groups.asStatus(pending.since());
    if (table.platform().isOlderThan(status.quietSince(), allowed)) {
      Set<Integer> begun = new HashSet<>(pending.staging().begunGroups());
      begun.retainAll(status.unfinished());
      begin(pending, groups, begun, "No group was done within " + PlanDeadline.SETTING.key() + ".");
    }
  }

  /** Discards the attempts at these groups, which then have their full number of attempts again. */
  static void begin(PendingPlan pending, GroupStatuses groups, Set<Integer> again, String reason) {
    pending.staging().rest(reason, failuresInARow(pending, groups) + 1);
    again.forEach(group -> pending.staging().attempts(group).forEach(Attempt::discard));
  }

  /**
   * A group that has finished since the last rest ends the row, unless it is the one that fails.
   */
  private static int failuresInARow(PendingPlan pending, GroupStatuses groups) {
    return pending
        .staging()
        .retry()
        .filter(
            last -> groups.isOver() || groups.lastFinish().filter(last.since()::isBefore).isEmpty())
        .map(PlanRetry::failures)
        .orElse(0);
  }
}
