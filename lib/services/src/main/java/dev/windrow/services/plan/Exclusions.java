package dev.windrow.services.plan;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What has been learnt to leave out of a table's next plan.
 *
 * @param recent the new files, while writers are likely to change those again
 * @param backingOff the paths of files whose rewrite has failed repeatedly
 * @param damaged why each of these slices, named by its first path, cannot be read
 */
public record Exclusions(
    Optional<RecentWrites> recent,
    HotGroups hot,
    Set<String> backingOff,
    Map<String, String> damaged,
    PlanLimit limit) {
  public static final Exclusions NONE =
      new Exclusions(Optional.empty(), HotGroups.NONE, Set.of(), Map.of(), PlanLimit.NONE);

  public Exclusions with(HotGroups groups) {
    return new Exclusions(recent, groups, backingOff, damaged, limit);
  }

  public Exclusions with(DamagedInputsException damage) {
    Map<String, String> all = new TreeMap<>(damaged);
    damage.reasons().forEach((input, reason) -> all.put(input.firstPath(), reason));
    return new Exclusions(recent, hot, backingOff, all, limit);
  }
}
