package dev.windrow.embedded;

import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.CompactionTrigger;
import dev.windrow.planner.HudiPlans;
import dev.windrow.planner.PlanMaker;
import dev.windrow.planner.Trigger;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.staging.Retry;
import dev.windrow.table.timeline.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts a merge-on-read table, or only its logs, when a write has made that due. */
record InlineCompaction(Plan.Kind kind) implements InlineService {
  private static final Logger LOG = LoggerFactory.getLogger(InlineCompaction.class);

  @Override
  public String name() {
    return kind.label();
  }

  @Override
  public boolean isEnabled(Table table) {
    return table.properties().isMergeOnRead()
        && (executes(table)
            || (kind == Plan.Kind.COMPACTION
                && table.settings().get(InlineSettings.COMPACTION_PLANS)));
  }

  @Override
  public void check(Table table) {
    PlanMaker.of(table, kind).check(table.readTimeline());
  }

  @Override
  public boolean runIfDue(Table table) {
    return executes(table) ? compact(table) : schedule(table);
  }

  private boolean executes(Table table) {
    return table
        .settings()
        .get(
            kind == Plan.Kind.COMPACTION
                ? InlineSettings.COMPACTION
                : InlineSettings.LOG_COMPACTION);
  }

  private boolean compact(Table table) {
    CompactNow job = new CompactNow(table, kind, message -> {});
    List<PlanEnded> endings = new ArrayList<>();
    if (hasPlanToFinish(table, table.readTimeline())) {
      endings.addAll(job.endPending());
    }
    Trigger trigger = new CompactionTrigger().afterWrite(table, table.readTimeline(), kind);
    if (trigger.isDue()) {
      endings.addAll(job.planAndCarryOut(trigger.reason()).endings());
    }
    for (PlanEnded ending : endings) {
      LOG.atLevel(
              ending.ending() == PlanMessage.Ending.COMPLETED
                  ? org.slf4j.event.Level.INFO
                  : org.slf4j.event.Level.WARN)
          .log("{}", ending.summary());
    }
    return !endings.isEmpty();
  }

  private boolean hasPlanToFinish(Table table, Timeline timeline) {
    return new HudiPlans(table, kind).next(timeline).isPresent()
        || timeline.pendingOwnPlans().stream()
            .anyMatch(
                plan ->
                    plan.action() == kind.actionIn(table.version())
                        && Retry.afterFailure(table, plan.time())
                            .filter(retry -> retry.isResting(table))
                            .isEmpty());
  }

  /** The committer finds the plan on the timeline, and sends its tasks. */
  private boolean schedule(Table table) {
    Timeline timeline = table.readTimeline();
    Trigger trigger = new CompactionTrigger().afterWrite(table, timeline, kind);
    PlanMaker maker = PlanMaker.of(table, kind);
    return trigger.isDue()
        && !trigger.isHudisPlan()
        && maker
            .schedule(
                maker.propose(timeline),
                timeline,
                trigger.reason(),
                table.settings().get(TableSettings.LOCK_WAIT))
            .isPresent();
  }
}
