package dev.windrow.cli.serve;

import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.lake.TableFinder;
import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables that a run which ends must wait for.
 *
 * @param served the named and the found tables, without those that are only observed
 * @param isComplete whether every folder of the lakes could be searched
 */
record LakeSurvey(List<String> served, Optional<String> summary, boolean isComplete) {
  private static final Logger LOG = LoggerFactory.getLogger(LakeSurvey.class);

  static LakeSurvey ofNamed(List<String> named) {
    return new LakeSurvey(named, Optional.empty(), true);
  }

  static LakeSurvey of(Tables tables, List<String> named) {
    List<String> roots = tables.settings().get(LakeSettings.ROOTS);
    if (roots.isEmpty() && !tables.settings().get(LakeSettings.OBSERVE)) {
      return ofNamed(named);
    }
    Set<String> all = new LinkedHashSet<>(named.stream().map(tables::canonical).toList());
    boolean isComplete = true;
    for (String root : roots) {
      TableFinder.Found found = TableFinder.find(tables, root);
      all.addAll(found.tables());
      found.unsearched().forEach((folder, why) -> LOG.error("Cannot search {}. {}", folder, why));
      isComplete &= found.unsearched().isEmpty();
    }
    List<String> served = all.stream().filter(table -> !isObserved(tables, table)).toList();
    String summary =
        "Found %s: %s served, %s only observed."
            .formatted(
                Numbers.count(all.size(), "table"),
                Numbers.grouped(served.size()),
                Numbers.grouped((long) all.size() - served.size()));
    String hint =
        served.size() < all.size()
            ? " See what Windrow would do for those with windrow status."
            : "";
    return new LakeSurvey(served, Optional.of(summary + hint), isComplete);
  }

  private static boolean isObserved(Tables tables, String location) {
    try {
      return ServingMode.of(tables.open(location)).isObserved();
    } catch (WindrowException unreadable) {
      return false; // The checks at the start meet the same failure, and report it.
    }
  }
}
