package dev.windrow.committer;

import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Backoff;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes a plan that cannot be removed back off. Its finished groups stay staged. */
final class PlanRest {
  private static final Duration LONGEST_SILENCE = Duration.ofDays(1);

  private PlanRest() {}

  /**
   * Backs off if no group has finished for a whole deadline, which also ends attempts that hang.
   * Each rest in a row doubles that time, so that a group which is only slow still finishes. A
   * group that finishes ends the rest.
   */
  static void followProgress(PendingPlan pending, GroupStatuses groups) {
    Table table = pending.table();
    int failures = failuresInARow(pending, groups);
    if (failures == 0
        && pending.staging().retry().filter(last -> last.failures() > 0).isPresent()) {
      pending.staging().rest("A group has finished since it last failed.", 0);
      return;
    }
    // For the length of a lease, a task is taken to be waiting in its queue.
    Duration first =
        Collections.max(
            List.of(
                table.settings().get(PlanDeadline.SETTING),
                table.settings().get(TableSettings.LEASE)));
    PlanStatus.Rewriting status = groups.asStatus(pending.since());
    if (table
        .platform()
        .isOlderThan(
            status.quietSince(), new Backoff(first, LONGEST_SILENCE).after(failures + 1))) {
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
   * The count starts again if a group has finished since the last rest. It does not once the
   * rewrite is over, or a group whose output is always invalid would never use up its rests.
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
