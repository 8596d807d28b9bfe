package dev.windrow.services.clustering;

import dev.windrow.planner.PlanStrategy;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.Strategies;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.WriteTokens;
import java.util.List;

/**
 * The sizes, limits and sort order that a table's settings give clustering.
 *
 * @param maxOverlapBytes the most input of a group that takes files because they overlap
 */
record ClusteringPolicy(
    long smallFileLimit,
    int sizeRatioPercent,
    long targetFileBytes,
    long maxGroupBytes,
    int maxGroups,
    boolean keepsSingleGroups,
    RowOrder order,
    double maxDepth,
    long maxOverlapBytes,
    PlanStrategy strategy) {
  /** Hudi's default group holds two full files, and merging pairs would rewrite each many times. */
  private static final int FILES_IN_OVERLAP_GROUP = 16;

  static ClusteringPolicy from(Settings settings) {
    long small = settings.get(ClusteringSettings.SMALL_FILE_LIMIT);
    long target = settings.get(ClusteringSettings.TARGET_FILE_BYTES);
    if (small > target) {
      throw new SettingException(
          ("The small-file limit (%s = %d) is above the target size (%s = %d), so every new file"
                  + " would count as small again. Lower the limit or raise the target.")
              .formatted(
                  ClusteringSettings.SMALL_FILE_LIMIT.key(),
                  small,
                  ClusteringSettings.TARGET_FILE_BYTES.key(),
                  target));
    }
    long groupBytes = settings.get(ClusteringSettings.MAX_GROUP_BYTES);
    boolean isGroupLimited = settings.given(ClusteringSettings.MAX_GROUP_BYTES.key()).isPresent();
    return new ClusteringPolicy(
        small,
        settings.get(ClusteringSettings.SIZE_RATIO),
        target,
        groupBytes,
        settings.get(ClusteringSettings.MAX_GROUPS),
        settings.get(ClusteringSettings.SINGLE_GROUPS),
        SortOrders.configured(settings),
        settings.get(ClusteringSettings.MAX_DEPTH),
        isGroupLimited
            ? groupBytes
            : Math.max(groupBytes, (long) ((double) target * FILES_IN_OVERLAP_GROUP)),
        Strategies.find(
            PlanStrategy.class, "plan strategy", settings.get(ClusteringSettings.PLAN_STRATEGY)));
  }

  /** The policy for a plan that an operator has asked for. */
  ClusteringPolicy mergingAllSizes() {
    return new ClusteringPolicy(
        smallFileLimit,
        0,
        targetFileBytes,
        maxGroupBytes,
        maxGroups,
        keepsSingleGroups,
        order,
        maxDepth,
        maxOverlapBytes,
        strategy);
  }

  /**
   * Whether a file is too large to be rewritten for the sake of these smaller ones. At 125 percent
   * each rewrite puts a row into a file 1.8 times as large, so over 2,000 equal commits a row is
   * rewritten about 6 times. Merging everything at each fourth commit would make that 250.
   */
  boolean outweighs(long bytes, long smallerBytes) {
    return sizeRatioPercent > 0 && bytes > smallerBytes / 100.0 * sizeRatioPercent;
  }

  /** Only an operator's plan rewrites just to merge logs, since clustering blocks updates. */
  boolean rewritesForLogs(List<FileSlice> slices) {
    return sizeRatioPercent == 0
        && (slices.size() > 1 || keepsSingleGroups)
        && slices.stream().anyMatch(FileSlice::hasLogFiles);
  }

  boolean limitsDepth() {
    return order.isSorted() && maxDepth > 0;
  }

  /** Whether every file is to be sorted, and none is to overlap another. */
  boolean wantsFullOrder() {
    return order.isSorted() && maxDepth == 1;
  }

  boolean isSmall(FileSlice slice) {
    return slice.baseBytes() < smallFileLimit;
  }

  boolean isInOrder(FileSlice slice) {
    return !order.isSorted()
        || slice
            .baseFile()
            .filter(WriteTokens.sortedBy(order.columns(), order.layout().name()))
            .isPresent();
  }

  /**
   * Names the sorted run of a file. The outputs of one group make a run, and any other file its
   * own.
   */
  String runOf(FileSlice slice) {
    return slice
        .baseFile()
        .filter(file -> isInOrder(slice))
        .map(file -> file.instant() + "_" + file.writeToken())
        .orElse(slice.group().fileId());
  }

  ClusteringGroup toGroup(List<FileSlice> slices) {
    long baseBytes = slices.stream().mapToLong(FileSlice::baseBytes).sum();
    long logBytes = slices.stream().mapToLong(FileSlice::logBytes).sum();
    // Log rows are not compressed, and shrink to about a third in a base file.
    long bytes = baseBytes + logBytes / 3;
    long outputs = (Math.max(1, bytes) - 1) / targetFileBytes + 1;
    return new ClusteringGroup(
        slices.stream().map(FileSlice::asInput).toList(),
        Math.toIntExact(outputs),
        baseBytes + logBytes,
        logBytes);
  }
}
