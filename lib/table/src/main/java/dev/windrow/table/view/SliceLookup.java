package dev.windrow.table.view;

import static java.util.stream.Collectors.toMap;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.timeline.Timeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The latest slices by file group. It lists each partition once. Not thread-safe. */
public final class SliceLookup {
  private final FileSystemView view;
  private final Map<String, Map<FileGroupId, FileSlice>> partitions = new HashMap<>();

  private SliceLookup(FileSystemView view) {
    this.view = view;
  }

  /** The one lookup of a timeline snapshot, which lasts as long as that does. */
  public static SliceLookup of(Table table, Timeline timeline) {
    return timeline.index(
        SliceLookup.class, snapshot -> new SliceLookup(new FileSystemView(table, snapshot)));
  }

  /** Says that the partitions of a plan will be asked for. */
  public void expect(Plan plan) {
    view.expect(
        plan.groups().stream()
            .map(ClusteringGroup::partition)
            .filter(path -> !partitions.containsKey(path))
            .toList());
  }

  public Optional<FileSlice> latest(FileGroupId group) {
    return Optional.ofNullable(
        partitions.computeIfAbsent(group.partition(), this::list).get(group));
  }

  public List<FileSlice> latestIn(String partition) {
    return List.copyOf(partitions.computeIfAbsent(partition, this::list).values());
  }

  /** Whether an active replacecommit has taken the group out of the table. */
  public boolean isReplaced(FileGroupId group) {
    return view.isReplaced(group);
  }

  private Map<FileGroupId, FileSlice> list(String partition) {
    return view.latestSlices(partition).stream().collect(toMap(FileSlice::group, slice -> slice));
  }
}
