package dev.windrow.planner;

import dev.windrow.rewrite.Footers;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.Storage;
import java.util.LinkedHashMap;
import java.util.Map;

/** A proposal names files whose footers cannot be read. The message is about the first. */
final class DamagedInputs extends WindrowException {
  private final Map<String, String> reasons;

  private DamagedInputs(Map<String, String> reasons) {
    super(reasons.values().iterator().next());
    this.reasons = reasons;
  }

  static void refuseIn(Proposal proposal, Storage storage) {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (ClusteringGroup group : proposal.groups()) {
      for (ClusteringGroup.Input input : group.inputs()) {
        try {
          Footers.rowCount(storage, input.basePath());
        } catch (TransientException mayPass) {
          throw mayPass;
        } catch (WindrowException damage) {
          reasons.put(input.basePath(), String.valueOf(damage.getMessage()));
        }
      }
    }
    if (!reasons.isEmpty()) {
      throw new DamagedInputs(reasons);
    }
  }

  /** What is wrong with each, by path. */
  Map<String, String> reasons() {
    return reasons;
  }
}
