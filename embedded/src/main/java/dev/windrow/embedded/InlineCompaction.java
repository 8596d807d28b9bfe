package dev.windrow.embedded;

import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.services.InlineSettings;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogMergingKind;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.plan.HudiPlans;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.timeline.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts a merge-on-read table, or only its logs, when a write has made that due. */
record InlineCompaction(LogMergingKind kind) implements InlineService {
  private static final Logger LOG = LoggerFactory.getLogger(InlineCompaction.class);

  @Override
  public String name() {
    return kind.label();
  }

  @Override
  public boolean isEnabled(Table table) {
    return table.properties().isMergeOnRead()
        && (executes(table)
            || (kind instanceof Compaction
                && table.settings().get(InlineSettings.COMPACTION_PLANS)));
  }

  @Override
  public void check(Table table) {
    Preflight.check(table, table.readTimeline(), kind);
  }

  @Override
  public boolean runIfDue(Table table) {
    return executes(table) ? compact(table) : new TableServiceRunner(table).scheduleIfDue(kind);
  }

  private boolean executes(Table table) {
    Setting<Boolean> setting =
        kind instanceof Compaction ? InlineSettings.COMPACTION : InlineSettings.LOG_COMPACTION;
    return table.settings().get(setting);
  }

  private boolean compact(Table table) {
    TableServiceRunner runner = new TableServiceRunner(table);
    List<PlanEnded> endings = new ArrayList<>();
    if (hasPlanToFinish(table, table.readTimeline())) {
      check(table);
      endings.addAll(runner.endPending(kind));
    }
    TriggerDecision trigger = kind.newTrigger().afterWrite(table, table.readTimeline());
    if (trigger.isDue()) {
      TableServiceRunner.Report report = runner.planAndCarryOut(kind, trigger.reason());
      report.damage().forEach(LOG::warn);
      endings.addAll(report.endings());
    }
    return InlineService.report(endings);
  }

  private boolean hasPlanToFinish(Table table, Timeline timeline) {
    return new HudiPlans(table, kind).next(timeline).isPresent()
        || timeline.pendingOwnPlans().stream()
            .anyMatch(
                plan ->
                    plan.action() == kind.storedAs().actionIn(table.version())
                        && PlanRetry.afterFailure(table, plan.time())
                            .filter(retry -> retry.isBackingOff(table))
                            .isEmpty());
  }
}
