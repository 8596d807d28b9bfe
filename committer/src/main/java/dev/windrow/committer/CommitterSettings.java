package dev.windrow.committer;

import dev.windrow.services.plan.PlanDeadline;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.settings.Setting;
import java.util.List;

/** The committer's settings. */
public final class CommitterSettings {
  public static final List<Setting<?>> ALL =
      List.of(Attempt.LIMIT, Quarantine.PERIOD, PlanRetry.FIRST_REST, PlanDeadline.SETTING);

  private CommitterSettings() {}
}
