package dev.windrow.table.view;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.Table;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A table's live file slices as of one timeline snapshot. Not thread-safe. */
public final class FileSystemView {
  private static final List<String> OTHER_FORMATS = List.of("orc", "lance", "hfile");

  private final Table table;
  private final Set<FileGroupId> replaced;
  private final LatestSliceResolver resolver;
  private final PartitionListings listings;

  public FileSystemView(Table table, Timeline timeline) {
    this.table = table;
    this.listings = new PartitionListings(table.storage());
    timeline.fetchAhead(timeline.completedWrites());
    this.replaced =
        timeline.with(Action.REPLACE_COMMIT).stream()
            .filter(TimelineInstant::isCompleted)
            .flatMap(instant -> timeline.metadata(instant).replaced().stream())
            .collect(toSet());
    this.resolver = new LatestSliceResolver(table, timeline);
  }

  public List<String> partitions() {
    return listings.findAll();
  }

  /** Says which partitions will be asked for, so that several can be listed at once. */
  public void expect(Collection<String> partitions) {
    listings.expect(partitions);
  }

  /** Lists every partition. */
  public List<FileSlice> latestSlices() {
    return latestSlicesIn(partitions());
  }

  public List<FileSlice> latestSlicesIn(List<String> partitions) {
    expect(partitions);
    return partitions.stream().flatMap(partition -> latestSlices(partition).stream()).toList();
  }

  /** Lists one partition, and gives the newest committed slice of each live group, by file id. */
  public List<FileSlice> latestSlices(String partition) {

    List<FileSlice> slices = new ArrayList<>();
    list(table, listings, partition)
        .forEachGroup(
            (fileId, files) -> {
              FileGroupId group = new FileGroupId(partition, fileId);
              if (!replaced.contains(group)) {
                resolver.latestSlice(group, files).ifPresent(slices::add);
              }
            });
    return slices;
  }

  static PartitionFiles list(Table table, PartitionListings listings, String partition) {
    PartitionFiles files = new PartitionFiles();
    for (StorageEntry entry : listings.take(partition)) {
      Optional<BaseFile> base = BaseFile.parse(entry.name(), entry.bytes());
      if (base.isPresent()) {
        files.add(base.get());
      } else {
        refuseOtherFormats(table, partition, entry.name());
        LogFile.parse(entry.name(), entry.bytes()).ifPresent(files::add);
        LogFile.parseChangeFile(entry.name(), entry.bytes()).ifPresent(files::addChangeFile);
      }
    }
    return files;
  }

  private static void refuseOtherFormats(Table table, String partition, String name) {
    String extension = name.substring(name.lastIndexOf('.') + 1);
    if (OTHER_FORMATS.contains(extension) && BaseFile.parseStem(name, 0).isPresent()) {
      throw RefusalException.cannotServe(
          table.location(),
          "%s base files such as %s, and only Parquet is supported"
              .formatted(extension.toUpperCase(Locale.ROOT), RelativePaths.join(partition, name)));
    }
  }

  /** Whether an active replacecommit has taken the group out of the table. */
  public boolean isReplaced(FileGroupId group) {
    return replaced.contains(group);
  }
}
