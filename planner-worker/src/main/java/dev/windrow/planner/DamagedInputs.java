package dev.windrow.planner;

import dev.windrow.rewrite.Footers;
import dev.windrow.table.TransientException;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A proposal names files whose footers cannot be read. The message is about the first. */
final class DamagedInputs extends WindrowException {
  /** From this many files on, their footers are read on every core. */
  private static final int WORTH_SHARING = 256;

  private final Map<String, String> reasons;

  private DamagedInputs(Map<String, String> reasons) {
    super(reasons.values().iterator().next());
    this.reasons = reasons;
  }

  static void refuseIn(Proposal proposal, Storage storage) {
    List<String> paths =
        proposal.groups().stream()
            .flatMap(group -> group.inputs().stream())
            .map(ClusteringGroup.Input::basePath)
            .toList();
    Map<String, String> reasons = new LinkedHashMap<>();
    (paths.size() < WORTH_SHARING ? paths.stream() : paths.parallelStream())
        .flatMap(path -> damageOf(storage, path).map(reason -> Map.entry(path, reason)).stream())
        .forEachOrdered(damaged -> reasons.put(damaged.getKey(), damaged.getValue()));
    if (!reasons.isEmpty()) {
      throw new DamagedInputs(reasons);
    }
  }

  /** What is wrong with each, by path. */
  Map<String, String> reasons() {
    return reasons;
  }

  private static Optional<String> damageOf(Storage storage, String path) {
    try {
      Footers.rowCount(storage, path);
      return Optional.empty();
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException damage) {
      return Optional.of(String.valueOf(damage.getMessage()));
    }
  }
}
