package dev.windrow.services.plan;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The file groups that writers keep updating. A rewrite of one would probably be dropped, and with
 * it that of every file in its group.
 *
 * @param scattered for each partition whose updates keep landing on other files, how many files the
 *     recent writes have updated once. It is empty until a plan has lost groups to writers.
 * @param haveTheirTurn whether the hot groups are planned all the same, apart from the others
 */
public record HotGroups(
    Set<FileGroupId> groups, Map<String, Long> scattered, boolean haveTheirTurn) {
  public static final HotGroups NONE = new HotGroups(Set.of(), Map.of(), false);
  public static final String REASON = "hot: writers keep updating them, so left for a later plan";
  public static final String APART = "hot: files that writers keep updating are planned apart";
  public static final String SMALL_GROUPS = "hot: updates land on any file, so groups are small";

  /** The shortest silence after which files count as cold. */
  public static final Duration SHORTEST_COOLING = Duration.ofSeconds(30);

  private static final Duration LONGEST_COOLING = Duration.ofMinutes(5);
  private static final int RECENT_WRITES = 5;
  private static final int RECENT_PLANS = 5;
  private static final int UPDATES = 2;

  /**
   * The groups that two of the last five writes updated. They cool once the table has been silent
   * for as long as those writes took.
   */
  public static HotGroups of(Table table, Timeline timeline) {
    List<TimelineInstant> recent = last(RECENT_WRITES, timeline.completedChanges());
    if (recent.size() < UPDATES || hasCooled(table, recent)) {
      return NONE;
    }
    Map<FileGroupId, Long> updates =
        recent.stream()
            .flatMap(write -> updatedBy(timeline.metadata(write)))
            .collect(groupingBy(group -> group, counting()));
    Map<Boolean, List<FileGroupId>> byHeat =
        updates.entrySet().stream()
            .collect(
                Collectors.partitioningBy(
                    group -> group.getValue() >= UPDATES,
                    Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
    boolean isPattern =
        recent.stream()
                    .filter(write -> updatedBy(timeline.metadata(write)).findAny().isPresent())
                    .count()
                >= UPDATES
            && hasLostGroups(timeline);
    return new HotGroups(
        Set.copyOf(byHeat.getOrDefault(true, List.of())),
        byHeat.getOrDefault(false, List.of()).stream()
            .filter(once -> isPattern)
            .collect(groupingBy(FileGroupId::partition, counting())),
        false);
  }

  public boolean isEmpty() {
    return groups.isEmpty() && scattered.isEmpty();
  }

  public HotGroups havingTheirTurn(boolean isTurn) {
    return new HotGroups(groups, scattered, isTurn);
  }

  /**
   * The most files that a group of this partition should have. At that size, as many updates again
   * as the recent writes made would hit half of the groups at most.
   */
  public int mostFilesInAGroup(String partition, int files) {
    Long updated = scattered.get(partition);
    return updated == null ? Integer.MAX_VALUE : (int) Math.max(2, files / (2 * updated));
  }

  public boolean contains(FileSlice slice) {
    return groups.contains(slice.group());
  }

  /** The same slices, with the hot ones marked as not to be rewritten. */
  public List<FileSlice> markExcluded(List<FileSlice> slices) {
    return groups.isEmpty()
        ? slices
        : slices.stream()
            .map(
                slice -> contains(slice) && slice.doubt().isEmpty() ? slice.doubted(REASON) : slice)
            .toList();
  }

  /** Whether a proposal leaves work for when the writers have moved on. */
  public static boolean areLeftBy(Proposal proposal) {
    return proposal.skips().stream()
        .map(Skip::reason)
        .anyMatch(
            reason ->
                reason.endsWith(REASON) || reason.equals(APART) || reason.equals(SMALL_GROUPS));
  }

  private static boolean hasLostGroups(Timeline timeline) {
    return last(
            RECENT_PLANS,
            timeline.completedWrites().stream().filter(timeline::isClustering).toList())
        .stream()
        .flatMap(plan -> CommitNotes.of(timeline.metadata(plan)).stream())
        .anyMatch(notes -> notes.droppedGroups() > notes.failedGroups() && notes.wastedBytes() > 0);
  }

  private static List<TimelineInstant> last(int count, List<TimelineInstant> instants) {
    return instants.subList(Math.max(0, instants.size() - count), instants.size());
  }

  /** Rows added to a small file do not count, since writers keep those off planned files. */
  private static Stream<FileGroupId> updatedBy(CommitMetadata commit) {
    return commit.writeStats().stream()
        .filter(stat -> stat.lineage().updates() + stat.lineage().deletes() > 0)
        .map(WriteStat::group)
        .distinct();
  }

  /** How long it is until the hot groups have cooled, if nobody writes meanwhile. */
  public static Duration timeToCool(Table table, Timeline timeline) {
    List<TimelineInstant> recent = last(RECENT_WRITES, timeline.completedChanges());
    return recent.isEmpty()
        ? Duration.ZERO
        : Duration.between(table.platform().now(), endOf(recent).plus(coolingOf(recent)));
  }

  private static boolean hasCooled(Table table, List<TimelineInstant> recent) {
    return table.platform().isStale(endOf(recent), coolingOf(recent));
  }

  private static Duration coolingOf(List<TimelineInstant> recent) {
    Duration span = Duration.between(recent.get(0).startedAt(), endOf(recent));
    return Collections.max(
        List.of(Collections.min(List.of(span, LONGEST_COOLING)), SHORTEST_COOLING));
  }

  private static Instant endOf(List<TimelineInstant> recent) {
    return recent.get(recent.size() - 1).modifiedAt();
  }
}
