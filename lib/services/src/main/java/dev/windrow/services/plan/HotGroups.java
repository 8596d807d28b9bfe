package dev.windrow.services.plan;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The file groups that writers keep updating. A rewrite of one would probably be dropped, and with
 * it that of every file in its group.
 *
 * @param haveTheirTurn whether they are planned all the same, in groups of their own
 */
public record HotGroups(Set<FileGroupId> groups, boolean haveTheirTurn) {
  public static final HotGroups NONE = new HotGroups(Set.of(), false);
  public static final String REASON = "hot: writers keep updating them, so left for a later plan";

  private static final int RECENT_WRITES = 5;
  private static final int UPDATES = 2;
  private static final Duration SHORTEST_COOLING = Duration.ofSeconds(30);
  private static final Duration LONGEST_COOLING = Duration.ofHours(1);

  /**
   * The groups that two of the last five writes updated. They cool once the table has been silent
   * for as long as those writes took.
   */
  public static HotGroups of(Table table, Timeline timeline) {
    List<TimelineInstant> writes = timeline.completedChanges();
    List<TimelineInstant> recent =
        writes.subList(Math.max(0, writes.size() - RECENT_WRITES), writes.size());
    if (recent.size() < UPDATES || hasCooled(table, recent)) {
      return NONE;
    }
    Map<FileGroupId, Long> updates =
        recent.stream()
            .flatMap(write -> updatedBy(timeline.metadata(write)))
            .collect(groupingBy(group -> group, counting()));
    updates.values().removeIf(count -> count < UPDATES);
    return new HotGroups(Set.copyOf(updates.keySet()), false);
  }

  public boolean isEmpty() {
    return groups.isEmpty();
  }

  public boolean contains(FileSlice slice) {
    return groups.contains(slice.group());
  }

  /** The same slices, with the hot ones marked as not to be rewritten. */
  public List<FileSlice> markExcluded(List<FileSlice> slices) {
    return isEmpty()
        ? slices
        : slices.stream()
            .map(
                slice -> contains(slice) && slice.doubt().isEmpty() ? slice.doubted(REASON) : slice)
            .toList();
  }

  /** The first partition in which a proposal leaves hot files for later. */
  public static Optional<String> firstLeftBy(Proposal proposal) {
    return proposal.skips().stream()
        .filter(skip -> skip.reason().endsWith(REASON))
        .map(Skip::partition)
        .findFirst();
  }

  /** Rows added to a small file do not count, since writers keep those off planned files. */
  private static Stream<FileGroupId> updatedBy(CommitMetadata commit) {
    return commit.writeStats().stream()
        .filter(stat -> stat.lineage().updates() + stat.lineage().deletes() > 0)
        .map(WriteStat::group)
        .distinct();
  }

  private static boolean hasCooled(Table table, List<TimelineInstant> recent) {
    List<TimelineEntry> latest = recent.get(recent.size() - 1).entries();
    Instant last = latest.get(latest.size() - 1).modified();
    Duration span =
        Collections.min(
            List.of(Duration.between(recent.get(0).startedAt(), last), LONGEST_COOLING));
    return table.platform().isStale(last, Collections.max(List.of(span, SHORTEST_COOLING)));
  }
}
