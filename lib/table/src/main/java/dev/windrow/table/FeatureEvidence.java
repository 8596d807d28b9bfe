package dev.windrow.table;

import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.ListedFiles;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The signs of a table's features, each read when it is first needed. Not thread-safe. */
final class FeatureEvidence {
  /** Bounds the search, which a link to a parent folder would otherwise make endless. */
  private static final int MAX_DEPTH = 64;

  private final Table table;
  private @Nullable Timeline timeline;
  private @Nullable ListedFiles files;
  private @Nullable List<FileGroupId> groups;
  private @Nullable Map<String, String> flinkOptions;

  /** A null timeline is read on demand. Null groups mean those of the whole table. */
  FeatureEvidence(Table table, @Nullable Timeline timeline, @Nullable List<FileGroupId> groups) {
    this.table = table;
    this.timeline = timeline;
    this.groups = groups;
  }

  Table table() {
    return table;
  }

  Timeline timeline() {
    if (timeline == null) {
      timeline = table.readTimeline();
    }
    return timeline;
  }

  /** The table's configuration files, no older than the timeline. */
  ListedFiles files() {
    if (files == null) {
      files =
          timeline == null
              ? new ListedFiles(table.storage())
              : timeline.index(ListedFiles.class, first -> new ListedFiles(table.storage()));
    }
    return files;
  }

  TableProperties properties() {
    return table.properties();
  }

  WriterOptions options() {
    return WriterOptions.of(table).plus(FlinkJobs.OPTIONS_PATH, flinkOptions());
  }

  /** Empty unless one of Flink's catalogs made the table. */
  Map<String, String> flinkOptions() {
    if (flinkOptions == null) {
      flinkOptions =
          files().read(FlinkJobs.OPTIONS_PATH).map(PropertiesFile::parse).orElse(Map.of());
    }
    return flinkOptions;
  }

  /** The file groups of the active commits, or else those of the first folder with data. */
  List<FileGroupId> groups() {
    if (groups == null) {
      Timeline timeline = timeline();
      timeline.fetchAhead(timeline.completedWrites());
      List<FileGroupId> written =
          timeline.completedWrites().stream()
              .flatMap(write -> timeline.metadata(write).writeStats().stream())
              .map(WriteStat::group)
              .distinct()
              .toList();
      groups =
          written.isEmpty() && !timeline.completedWrites().isEmpty() ? firstGroups("", 0) : written;
    }
    return groups;
  }

  private List<FileGroupId> firstGroups(String folder, int depth) {
    List<StorageEntry> entries = table.storage().list(folder);
    List<FileGroupId> found =
        entries.stream()
            .flatMap(entry -> fileIdOf(entry.name()).stream())
            .map(fileId -> new FileGroupId(folder, fileId))
            .toList();
    for (StorageEntry entry : entries) {
      if (found.isEmpty()
          && entry.isFolder()
          && !entry.name().equals(".hoodie")
          && depth < MAX_DEPTH) {
        found = firstGroups(RelativePaths.join(folder, entry.name()), depth + 1);
      }
    }
    return found;
  }

  private static Optional<String> fileIdOf(String name) {
    return BaseFile.parse(name, 0)
        .map(BaseFile::fileId)
        .or(() -> LogFile.parse(name, 0).map(LogFile::fileId));
  }
}
