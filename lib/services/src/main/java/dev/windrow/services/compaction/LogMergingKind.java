package dev.windrow.services.compaction;

import dev.windrow.services.plan.Exclusions;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.PlanProposer;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Settings;

/** What compaction and log compaction share: both merge the logs of single file slices. */
public interface LogMergingKind extends PlanKind {
  @Override
  CompactionTrigger newTrigger();

  @Override
  default boolean appliesTo(Table table) {
    return table.properties().isMergeOnRead();
  }

  @Override
  default boolean adoptsHudiPlans(Settings settings) {
    return settings.get(CompactionSettings.RUNS_HUDI_PLANS);
  }

  @Override
  default boolean blocksUpdates() {
    return false;
  }

  @Override
  default boolean hasSingleSliceGroups() {
    return true;
  }

  @Override
  default PlanProposer proposer(Table table, Exclusions exclusions) {
    return new CompactionProposer(table, storedAs(), exclusions);
  }
}
