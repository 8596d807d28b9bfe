package dev.windrow.embedded;

import dev.windrow.executor.TaskExecutor;
import dev.windrow.planner.PlanMaker;
import dev.windrow.planner.Planner;
import dev.windrow.planner.PlannerSettings;
import dev.windrow.planner.Trigger;
import dev.windrow.table.Table;
import dev.windrow.table.TableService;
import dev.windrow.table.TableSupport;
import dev.windrow.table.metadata.Plan;

/** Checks a table before any service starts on it. */
public final class Preflight {
  private Preflight() {}

  /** Throws unless the table can be clustered as its settings ask. Writes nothing. */
  public static void require(Table table) {
    new Planner(table).check(table.readTimeline());
    TaskExecutor.requireStrategy(table.settings().get(PlannerSettings.EXECUTION_STRATEGY));
  }

  /** The same, except that a table which is only to be watched has merely to be a table. */
  public static void requireForServices(Table table) {
    if (Trigger.isEnabled(table.settings())) {
      require(table);
    }
    if (table.properties().isMergeOnRead() && TableService.COMPACT.isOn(table.settings())) {
      PlanMaker.of(table, Plan.Kind.COMPACTION).check(table.readTimeline());
    }
    if (table.properties().isMergeOnRead() && TableService.LOG_COMPACT.isOn(table.settings())) {
      PlanMaker.of(table, Plan.Kind.LOG_COMPACTION).check(table.readTimeline());
    } else if (TableService.CLEAN.isOn(table.settings())
        || TableService.ARCHIVE.isOn(table.settings())) {
      TableSupport.require(table, table.readTimeline());
    }
  }
}
