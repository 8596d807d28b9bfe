package dev.windrow.embedded;

import dev.windrow.committer.PlanStatus;
import dev.windrow.events.Outbox;
import dev.windrow.executor.worker.TaskExecutor;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.storage.Capability;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;

/**
 * Runs one plan's tasks in this process. A compaction's slice is too small to split between
 * threads, so in a plan of many slices each thread gets whole slices and a share of the memory.
 * Twice as many tasks run where memory allows, so that one computes while another waits.
 */
final class LocalTaskRunner {
  /** The committer reads every group's status, which is too costly to do after each small task. */
  private static final int STATUS_CHECKS = 20;

  /**
   * Where every group is smaller than the memory divided by this, twice as many tasks run at once,
   * so that one's requests, syncs and serial steps overlap another's computing.
   */
  private static final int SMALL_GROUP_SHARE = 8;

  private final TaskExecutor executor;
  private final int threads;
  private final long tasksPerCheck;

  LocalTaskRunner(Table table, Plan plan, Outbox outbox) {
    RewriteSettings settings = RewriteSettings.from(table.settings());
    boolean hasManySlices =
        PlanKinds.of(plan).hasSingleSliceGroups()
            && plan.groups().size() >= 2L * settings.threads();
    int computing = hasManySlices ? settings.threads() : 1;
    boolean overlaps =
        (settings.threads() > 1 || table.storage().supports(Capability.COSTLY_REQUESTS))
            && plan.groups().size() > 1
            && plan.groups().stream()
                .allMatch(group -> group.bytes() < settings.memoryBytes() / SMALL_GROUP_SHARE);
    this.threads = overlaps ? 2 * computing : computing;
    this.tasksPerCheck = threads * ((overlaps ? 2L : 1L) + plan.groups().size() / STATUS_CHECKS);
    Tables tables =
        threads == 1 ? table.tables() : table.tables().with(settings.sharedBy(threads, computing));
    this.executor = new TaskExecutor(tables, outbox, new SimpleMeterRegistry());
  }

  /** Runs as many of these groups as may run before the committer checks the plan again. */
  void runSome(List<PlanStatus.Unattended> groups) {
    try (RewriteThreads workers = new RewriteThreads(threads)) {
      workers.map(
          groups.stream().limit(tasksPerCheck).toList(),
          group -> {
            executor.handle(group.task());
            return group;
          });
    }
  }

  /** Asks the running tasks to stop. Thread-safe. */
  void stop() {
    executor.stop();
  }
}
