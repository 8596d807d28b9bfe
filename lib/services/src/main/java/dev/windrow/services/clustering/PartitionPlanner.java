package dev.windrow.services.clustering;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.Numbers;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses the groups to rewrite in one partition. Each group lowers the number of files or sorts an
 * unsorted file, so repeated planning comes to an end.
 *
 * @param claimant who is changing a slice, if anyone
 */
record PartitionPlanner(ClusteringPolicy policy, Function<FileSlice, Optional<String>> claimant) {

  /** A partition's part of a plan. It is left undone if files that need work have to wait. */
  record Result(List<ClusteringGroup> groups, List<Skip> skips, boolean leftUndone) {
    Result plus(Result other) {
      return new Result(
          Stream.concat(groups.stream(), other.groups.stream()).toList(),
          Stream.concat(skips.stream(), other.skips.stream()).toList(),
          leftUndone || other.leftUndone);
    }
  }

  Result plan(String partition, List<FileSlice> slices) {
    return plan(partition, slices, Integer.MAX_VALUE);
  }

  /** Cuts the strategy's groups into ones of at most so many files. */
  Result plan(String partition, List<FileSlice> slices, int mostFiles) {
    Map<String, Integer> reasons = new LinkedHashMap<>();
    List<FileSlice> candidates = new ArrayList<>();
    boolean leftUndone = false;
    for (FileSlice slice : slices) {
      if (slice.baseBytes() >= policy.smallFileLimit()) {
        reasons.merge("at or above the small-file limit", 1, Integer::sum);
        continue;
      }
      Optional<String> obstacle = obstacle(slice);
      obstacle.ifPresentOrElse(
          reason -> reasons.merge(reason, 1, Integer::sum), () -> candidates.add(slice));
      leftUndone |= obstacle.isPresent();
    }
    int outsized = dropOutsized(candidates);
    if (outsized > 0) {
      reasons.put("waiting for files of like size", outsized);
    }
    List<ClusteringGroup> groups = new ArrayList<>();
    List<List<FileSlice>> packed = pack(candidates);
    for (List<FileSlice> members : cut(packed, mostFiles)) {
      if (groups.size() > policy.maxGroups()) {
        break; // One group too many already shows that the rest has to wait.
      }
      ClusteringGroup group = policy.toGroup(members);
      reasonToSkip(members, group.outputFiles())
          .ifPresentOrElse(
              reason -> reasons.merge(reason, members.size(), Integer::sum),
              () -> groups.add(group));
    }
    List<Skip> skips = new ArrayList<>();
    reasons.forEach(
        (reason, files) ->
            skips.add(new Skip(partition, Numbers.count(files, "file") + ": " + reason)));
    if (packed.stream().anyMatch(members -> members.size() > mostFiles)) {
      skips.add(new Skip(partition, HotGroups.SMALL_GROUPS));
      leftUndone = true;
    }
    if (skips.isEmpty() && groups.isEmpty()) {
      skips.add(
          new Skip(
              partition, slices.isEmpty() ? "no live files" : "the plan strategy chose no files"));
    }
    return new Result(groups, skips, leftUndone);
  }

  private static List<List<FileSlice>> cut(List<List<FileSlice>> groups, int mostFiles) {
    List<List<FileSlice>> parts = new ArrayList<>();
    for (List<FileSlice> group : groups) {
      for (long from = 0; from < group.size(); from += mostFiles) {
        parts.add(group.subList((int) from, (int) Math.min(group.size(), from + mostFiles)));
      }
    }
    return parts;
  }

  /** Drops and counts the largest files while they outweigh the rest. Unsorted files stay. */
  private int dropOutsized(List<FileSlice> candidates) {
    int before = candidates.size();
    long rest = candidates.stream().mapToLong(PartitionPlanner::bytesOf).sum();
    while (candidates.size() > 1 && policy.sizeRatioPercent() > 0) {
      FileSlice largest =
          candidates.stream()
              .filter(this::isInOrder)
              .max(Comparator.comparingLong(PartitionPlanner::bytesOf))
              .orElse(null);
      if (largest == null || !policy.outweighs(bytesOf(largest), rest - bytesOf(largest))) {
        break;
      }
      rest -= bytesOf(largest);
      candidates.remove(largest);
    }
    return before - candidates.size();
  }

  private static long bytesOf(FileSlice slice) {
    return slice.baseBytes() + slice.logBytes();
  }

  private boolean isInOrder(FileSlice slice) {
    RowOrder order = policy.order();
    return !order.isSorted()
        || slice
            .baseFile()
            .filter(WriteTokens.sortedBy(order.columns(), order.layout().name()))
            .isPresent();
  }

  private Optional<String> obstacle(FileSlice slice) {

    return claimant.apply(slice).map(who -> "claimed by " + who).or(slice::doubt);
  }

  /** Checks the plug-in strategy's groups, since a slice in two groups would double its rows. */
  private List<List<FileSlice>> pack(List<FileSlice> candidates) {
    List<List<FileSlice>> groups =
        policy.strategy().group(List.copyOf(candidates), policy.maxGroupBytes());
    Map<String, FileSlice> unused = new HashMap<>(2 * candidates.size());
    candidates.forEach(slice -> unused.put(slice.group().fileId(), slice));
    Predicate<FileSlice> isUsedOnce = slice -> unused.remove(slice.group().fileId(), slice);
    if (!groups.stream()
        .allMatch(group -> !group.isEmpty() && group.stream().allMatch(isUsedOnce))) {
      throw new WindrowException(
          "The plan strategy '%s' made an empty group, or used a file twice or one it was not given."
              .formatted(policy.strategy().name()));
    }
    return groups;
  }

  private Optional<String> reasonToSkip(List<FileSlice> members, int outputFiles) {
    if (outputFiles < members.size() || policy.rewritesForLogs(members)) {
      return Optional.empty();
    }
    RowOrder order = policy.order();
    if (!order.isSorted()) {
      return Optional.of(
          members.size() == 1 ? "nothing to merge with" : "merging would leave as many files");
    }
    if (members.size() == 1 && !policy.keepsSingleGroups()) {
      return Optional.of("alone in its group, and single-group clustering is off");
    }
    boolean isSorted =
        members.stream().filter(slice -> slice.baseFile().isPresent()).allMatch(this::isInOrder);
    return isSorted
        ? Optional.of("already sorted by " + String.join(",", order.columns()))
        : Optional.empty();
  }
}
