package dev.windrow.embedded;

import dev.windrow.events.PlanMessage;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.planner.PlanQueue;
import dev.windrow.planner.Planner;
import dev.windrow.planner.Trigger;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Clusters a table after every so many commits. */
final class InlineClustering implements InlineService {
  private static final Logger LOG = LoggerFactory.getLogger(InlineClustering.class);

  @Override
  public String name() {
    return "clustering";
  }

  @Override
  public boolean isEnabled(Table table) {
    return table.settings().get(InlineSettings.CLUSTERING);
  }

  @Override
  public void check(Table table) {
    Preflight.require(table);
    // A table that is written to has a schema even before its first commit.
    new Planner(table).checkOrder(table.readTimeline());
  }

  @Override
  public boolean runIfDue(Table table) {
    Timeline timeline = table.readTimeline();
    Trigger trigger =
        Trigger.afterCommits(
            table, timeline, table.settings().get(InlineSettings.CLUSTERING_COMMITS));
    // A compaction would have to be finished first, which this writer was not asked to do.
    if (!trigger.isDue()
        || PlanQueue.ahead(Plan.Kind.CLUSTERING, table, timeline).stream()
            .anyMatch(Timeline::isCompaction)) {
      return false;
    }
    List<PlanEnded> endings =
        new ClusterNow(table.tables(), table.location(), message -> {})
            .run("inline, " + trigger.reason())
            .endings();
    for (PlanEnded ending : endings) {
      LOG.atLevel(ending.ending() == PlanMessage.Ending.COMPLETED ? Level.INFO : Level.WARN)
          .log("{}", ending.summary());
    }
    return !endings.isEmpty();
  }
}
