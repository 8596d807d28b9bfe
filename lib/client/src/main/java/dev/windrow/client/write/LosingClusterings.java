package dev.windrow.client.write;

import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplacePlanner;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.InstantTime;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the pending clusterings over which an overwrite or a drop wins. */
record LosingClusterings(Table table, TableServices services) {
  private static final Logger LOG = LoggerFactory.getLogger(LosingClusterings.class);

  /** Hudi checks nothing when it completes a plan, so its plans go before the replacecommit. */
  void cancelHudis(ReplacePlanner planner, ReplacePlan plan) {
    planner.hudisClusterings(plan).forEach(clustering -> services.cancel(table, clustering));
  }

  /** After the replacecommit, Windrow's plans drop the replaced groups and can commit the rest. */
  void concludeOwn(ReplacePlan plan) {
    for (String clustering : plan.clusterings()) {
      InstantTime time = new InstantTime(clustering);
      try {
        if (table.readTimeline().pendingPlan(time).flatMap(Plan::notes).isPresent()) {
          services.makeWay(table, time);
        }
      } catch (WindrowException | CancellationException failure) {
        LOG.warn(
            "The partitions are replaced, but clustering {} is left to the next committer. {}",
            time,
            failure.getMessage());
      }
    }
  }
}
