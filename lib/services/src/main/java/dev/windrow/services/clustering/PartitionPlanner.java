package dev.windrow.services.clustering;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.services.layout.FileKeys;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.Skip;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses the groups to rewrite in one partition. Each group lowers the number of files, sorts an
 * unsorted file or lowers the depth, so repeated planning comes to an end.
 *
 * @param claimant who is changing a slice, if anyone
 */
record PartitionPlanner(
    ClusteringPolicy policy, Function<FileSlice, Optional<String>> claimant, FileKeys keys) {
  private static final String LARGE = "at or above the small-file limit";

  /**
   * A partition's part of a plan.
   *
   * @param leftUndone whether files that need work have to wait
   * @param continues whether the outputs of these groups will need another plan
   */
  record Result(
      List<ClusteringGroup> groups, List<Skip> skips, boolean leftUndone, boolean continues) {
    Result(List<ClusteringGroup> groups, List<Skip> skips, boolean leftUndone) {
      this(groups, skips, leftUndone, false);
    }

    Result plus(Result other) {
      return new Result(
          Stream.concat(groups.stream(), other.groups.stream()).toList(),
          Stream.concat(skips.stream(), other.skips.stream()).toList(),
          leftUndone || other.leftUndone,
          continues || other.continues);
    }
  }

  Result plan(String partition, List<FileSlice> slices) {
    return plan(partition, slices, Integer.MAX_VALUE);
  }

  /** Makes no group of more than so many files, unless the full order needs one. */
  Result plan(String partition, List<FileSlice> slices, int mostFiles) {
    Result result =
        policy.wantsFullOrder()
            ? planFullOrder(partition, slices)
            : planSmallFiles(partition, slices, mostFiles);
    String nothing = slices.isEmpty() ? "no live files" : "the plan strategy chose no files";
    return result.skips().isEmpty() && result.groups().isEmpty()
        ? skipped(partition, nothing, false)
        : result;
  }

  private Result planFullOrder(String partition, List<FileSlice> slices) {
    UnplannedFiles unplanned = new UnplannedFiles();
    for (FileSlice slice : slices) {
      obstacle(slice)
          .ifPresentOrElse(
              reason -> unplanned.addBlocked(reason, slice),
              () -> unplanned.addResting(alreadySorted(), slice));
    }
    List<List<FileSlice>> groups = new FullOrder(policy, keys).groups(unplanned.resting());
    unplanned.remove(groups);
    return resultOf(partition, groups, unplanned);
  }

  private Result planSmallFiles(String partition, List<FileSlice> slices, int mostFiles) {
    UnplannedFiles unplanned = new UnplannedFiles();
    LayoutPlanner layout = new LayoutPlanner(policy, keys);
    List<List<FileSlice>> packed = layout.packByRange(pack(candidatesAmong(slices, unplanned)));
    List<List<FileSlice>> groups = new ArrayList<>();
    for (List<FileSlice> members : cut(packed, mostFiles)) {
      if (groups.size() > policy.maxGroups()) {
        break; // One group too many already shows that the rest has to wait.
      }
      reasonToSkip(members, policy.toGroup(members).outputFiles())
          .ifPresentOrElse(
              reason -> members.forEach(slice -> unplanned.addResting(reason, slice)),
              () -> groups.add(members));
    }
    Result result =
        policy.limitsDepth() && groups.size() <= policy.maxGroups()
            ? resultOf(
                partition,
                groups,
                layout.limitDepth(groups, unplanned.resting(), mostFiles),
                unplanned)
            : resultOf(partition, groups, unplanned);
    return packed.stream().anyMatch(members -> members.size() > mostFiles)
        ? result.plus(skipped(partition, HotGroups.SMALL_GROUPS, true))
        : result;
  }

  /** The small files that are free to rewrite, and of like size. */
  private List<FileSlice> candidatesAmong(List<FileSlice> slices, UnplannedFiles unplanned) {
    boolean mayBeTooDeep =
        policy.limitsDepth()
            && slices.stream().map(policy::runOf).distinct().count() > policy.maxDepth();
    List<FileSlice> candidates = new ArrayList<>();
    for (FileSlice slice : slices) {
      boolean isWanted = policy.isSmall(slice) || mayBeTooDeep;
      Optional<String> obstacle = isWanted ? obstacle(slice) : Optional.empty();
      if (obstacle.isPresent()) {
        unplanned.addBlocked(obstacle.get(), slice);
      } else if (policy.isSmall(slice)) {
        candidates.add(slice);
      } else if (isWanted) {
        unplanned.addResting(LARGE, slice);
      } else {
        unplanned.add(LARGE, slice);
      }
    }
    dropOutsized(candidates, unplanned);
    return candidates;
  }

  private Result resultOf(
      String partition,
      List<List<FileSlice>> bySize,
      LayoutPlanner.Groups layout,
      UnplannedFiles unplanned) {
    bySize.forEach(
        group ->
            group.forEach(
                slice -> unplanned.add("merging would make the files overlap more", slice)));
    unplanned.remove(layout.groups());
    Result result = resultOf(partition, layout.groups(), unplanned);
    if (!layout.isTooDeep()) {
      return result;
    }
    boolean canOutputsMerge =
        result.groups().stream()
            .anyMatch(group -> group.bytes() / group.outputFiles() <= policy.maxOverlapBytes() / 2);
    String reason =
        "the depth stays above %s, since %s"
            .formatted(
                ClusteringSettings.MAX_DEPTH.key(),
                canOutputsMerge
                    ? "one plan cannot lower it enough"
                    : "no group that would lower it is small enough");
    return result.plus(
        new Result(
            List.of(), List.of(new Skip(partition, reason)), canOutputsMerge, canOutputsMerge));
  }

  private Result resultOf(
      String partition, List<List<FileSlice>> groups, UnplannedFiles unplanned) {
    return new Result(
        groups.stream().map(policy::toGroup).toList(),
        unplanned.toSkips(partition),
        unplanned.hasBlocked());
  }

  static Result skipped(String partition, String reason, boolean isLeftUndone) {
    return new Result(List.of(), List.of(new Skip(partition, reason)), isLeftUndone);
  }

  private String alreadySorted() {
    return "already sorted by " + String.join(",", policy.order().columns());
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

  /** Drops the largest files while they outweigh the rest. Unsorted files stay. */
  private void dropOutsized(List<FileSlice> candidates, UnplannedFiles unplanned) {
    if (policy.sizeRatioPercent() == 0) {
      return;
    }
    long rest = candidates.stream().mapToLong(PartitionPlanner::bytesOf).sum();
    while (candidates.size() > 1) {
      FileSlice largest =
          candidates.stream()
              .filter(policy::isInOrder)
              .max(Comparator.comparingLong(PartitionPlanner::bytesOf))
              .orElse(null);
      if (largest == null || !policy.outweighs(bytesOf(largest), rest - bytesOf(largest))) {
        break;
      }
      rest -= bytesOf(largest);
      candidates.remove(largest);
      unplanned.addResting("waiting for files of like size", largest);
    }
  }

  private static long bytesOf(FileSlice slice) {
    return slice.baseBytes() + slice.logBytes();
  }

  private Optional<String> obstacle(FileSlice slice) {

    return claimant.apply(slice).map(who -> "claimed by " + who).or(slice::doubt);
  }

  /** Checks the strategy's groups, since a slice in two groups would double its rows. */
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
        members.stream().filter(slice -> slice.baseFile().isPresent()).allMatch(policy::isInOrder);
    return isSorted ? Optional.of(alreadySorted()) : Optional.empty();
  }
}
