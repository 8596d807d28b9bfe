package dev.windrow.planner;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.Strategies;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.view.FileSlice;
import java.util.List;

/** What a table's settings ask of clustering. */
record ClusteringPolicy(
    long smallFileLimit,
    long targetFileBytes,
    long maxGroupBytes,
    int maxGroups,
    boolean keepsSingleGroups,
    RowOrder order,
    PlanStrategy strategy) {

  static ClusteringPolicy from(Settings settings) {
    long small = settings.get(PlannerSettings.SMALL_FILE_LIMIT);
    long target = settings.get(PlannerSettings.TARGET_FILE_BYTES);
    if (small > target) {
      throw new SettingException(
          ("The small-file limit (%s = %d) is above the target size (%s = %d), so every new file"
                  + " would count as small again. Lower the limit or raise the target.")
              .formatted(
                  PlannerSettings.SMALL_FILE_LIMIT.key(),
                  small,
                  PlannerSettings.TARGET_FILE_BYTES.key(),
                  target));
    }
    return new ClusteringPolicy(
        small,
        target,
        settings.get(PlannerSettings.MAX_GROUP_BYTES),
        settings.get(PlannerSettings.MAX_GROUPS),
        settings.get(PlannerSettings.SINGLE_GROUPS),
        new RowOrder(
            settings.get(PlannerSettings.SORT_COLUMNS), settings.get(PlannerSettings.LAYOUT)),
        Strategies.find(
            PlanStrategy.class, "plan strategy", settings.get(PlannerSettings.PLAN_STRATEGY)));
  }

  ClusteringGroup toGroup(List<FileSlice> slices) {
    long bytes = slices.stream().mapToLong(FileSlice::baseBytes).sum();
    long outputs = (Math.max(1, bytes) - 1) / targetFileBytes + 1;
    return new ClusteringGroup(
        slices.stream().map(FileSlice::asInput).toList(), Math.toIntExact(outputs), bytes);
  }
}
