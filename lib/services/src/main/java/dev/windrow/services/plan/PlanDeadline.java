package dev.windrow.services.plan;

import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import java.time.Duration;

/** The time that a plan has for its rewrite. */
public final class PlanDeadline {
  public static final Setting<Duration> SETTING =
      Setting.duration(
          "windrow.plan.deadline",
          "2h",
          "Age at which a clustering commits the groups that are done. A compaction that finishes"
              + " no slice for this long backs off, and keeps what is done.");

  private PlanDeadline() {}

  /** Whether the deadline has passed, counted from when the plan's tasks were first due. */
  public static boolean hasPassed(PendingPlan pending) {
    Table table = pending.table();
    return table.platform().isOlderThan(pending.since(), table.settings().get(SETTING));
  }
}
