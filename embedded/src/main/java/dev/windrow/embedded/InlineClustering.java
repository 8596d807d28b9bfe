package dev.windrow.embedded;

import dev.windrow.services.InlineSettings;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.clustering.ClusteringBacklog;
import dev.windrow.services.clustering.ClusteringProposer;
import dev.windrow.services.health.Preflight;
import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.PlanQueue;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.Timeline;

/** Clusters a table after a set number of commits. */
final class InlineClustering implements InlineService {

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
    new ClusteringProposer(table, Exclusions.NONE).checkOrder(table.readTimeline());
  }

  @Override
  public boolean runIfDue(Table table) {
    Timeline timeline = table.readTimeline();
    TriggerDecision trigger =
        ClusteringBacklog.read(
                table, timeline, table.settings().get(InlineSettings.CLUSTERING_COMMITS))
            .trigger();
    // A compaction would have to be finished first, which this writer was not asked to do.
    if (!trigger.isDue()
        || PlanQueue.ahead(Clustering.kindFor(table), table, timeline).stream()
            .anyMatch(Timeline::isCompaction)) {
      return false;
    }
    return InlineService.report(
        new TableServiceRunner(table)
            .runInline(Clustering.kindFor(table), "inline, " + trigger.reason())
            .endings());
  }
}
