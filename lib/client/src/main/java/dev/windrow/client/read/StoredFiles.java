package dev.windrow.client.read;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Which data files still exist. Each partition is listed once. */
final class StoredFiles {
  private final Storage storage;
  private final Map<String, Map<String, List<String>>> namesByFileId = new HashMap<>();

  StoredFiles(Storage storage) {
    this.storage = storage;
  }

  boolean has(WriteStat written) {
    return namesOf(written.group()).contains(written.fileName());
  }

  /** Whether a group has a file that is named after such an instant. */
  boolean has(FileGroupId group, Predicate<InstantTime> isWanted) {
    return namesOf(group).stream()
        .flatMap(
            name ->
                BaseFile.parse(name, 0)
                    .map(BaseFile::instant)
                    .or(() -> LogFile.parse(name, 0).map(LogFile::instant))
                    .stream())
        .anyMatch(isWanted);
  }

  private List<String> namesOf(FileGroupId group) {
    return namesByFileId
        .computeIfAbsent(group.partition(), this::list)
        .getOrDefault(group.fileId(), List.of());
  }

  private Map<String, List<String>> list(String partition) {
    return storage.list(partition).stream()
        .map(StorageEntry::name)
        .filter(name -> name.contains("_"))
        .collect(
            groupingBy(name -> name.substring(name.startsWith(".") ? 1 : 0, name.indexOf('_'))));
  }
}
