package dev.windrow.committer;

import dev.windrow.events.RewriteTask;
import dev.windrow.services.staging.PlanRetry;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the committer service remembers of one pending plan between visits. Losing it is harmless.
 */
final class PlanWatch {
  private static final Logger LOG = LoggerFactory.getLogger(PlanWatch.class);

  private final Table table;
  private final InstantTime plan;
  private final MeterRegistry meters;
  private final TaskResender resender;
  private final Set<Integer> unreported = new HashSet<>();
  private Optional<PlanStatus> lastStatus = Optional.empty();
  private Optional<PlanRetry> lastRetry = Optional.empty();

  PlanWatch(Table table, InstantTime plan, MeterRegistry meters) {
    this.table = table;
    this.plan = plan;
    this.meters = meters;
    this.resender = new TaskResender(table.platform());
  }

  /** Notes an executor's result in constant time. Returns whether the plan is now worth a visit. */
  boolean noteResult(int group) {
    return unreported.remove(group) && unreported.isEmpty();
  }

  /** Tells the operator what is new in the plan's status, and returns the tasks to send again. */
  List<RewriteTask> noteStatus(PlanStatus status, Duration lease) {
    if (status instanceof PlanStatus.Waiting waiting && !lastStatus.equals(Optional.of(status))) {
      LOG.info("Plan {} of {} waits. {}", plan, table.location(), waiting.reason());
    }
    if (status instanceof PlanStatus.Retrying retrying
        && !lastRetry.equals(Optional.of(retrying.retry()))) {
      report(retrying.retry());
    }
    lastStatus = Optional.of(status);
    unreported.clear();
    if (status instanceof PlanStatus.Rewriting rewriting) {
      unreported.addAll(rewriting.unfinished());
      return resender.due(rewriting, lease);
    }
    return List.of();
  }

  private void report(PlanRetry retry) {
    lastRetry = Optional.of(retry);
    meters.counter(PlanRetry.METER).increment();
    if (retry.failures() > 0) {
      LOG.error(retry.describe(table, plan));
    } else {
      LOG.info("Plan {} of {} starts again. {}", plan, table.location(), retry.reason());
    }
  }
}
