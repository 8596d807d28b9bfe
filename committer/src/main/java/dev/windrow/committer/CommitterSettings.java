package dev.windrow.committer;

import dev.windrow.table.settings.Setting;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.staging.Retry;
import dev.windrow.table.staging.SetAside;
import java.time.Duration;
import java.util.List;

/** The committer's settings. */
public final class CommitterSettings {
  static final Setting<Duration> DEADLINE =
      Setting.duration(
          "windrow.plan.deadline",
          "2h",
          "Age at which an unfinished plan is rolled back, since it blocks updates to its files. A"
              + " compaction then starts again.");

  public static final List<Setting<?>> ALL =
      List.of(Attempt.LIMIT, SetAside.PERIOD, Retry.FIRST_REST, DEADLINE);

  private CommitterSettings() {}
}
