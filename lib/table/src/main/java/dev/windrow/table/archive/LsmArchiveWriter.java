package dev.windrow.table.archive;

import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Adds instants to the history of version 8 or 9, merges its levels, and deletes what is outdated.
 *
 * <p>A process can be paused just before a deletion and wake up at any later time. So no file is
 * deleted while its name could still be given to another.
 */
final class LsmArchiveWriter {
  private static final int FILES_IN_A_MERGE = 10;
  private static final int TOP_LEVEL = 9;

  /** Larger files stay as they are, since a merge holds the table lock. */
  private static final long LARGEST_MERGED_BYTES = 4 << 20;

  /** Readers that began with an earlier manifest still find its files. */
  private static final int MANIFESTS_KEPT = 3;

  private final Transaction transaction;
  private final Storage storage;
  private final String folder;
  private final LsmManifests manifests;

  LsmArchiveWriter(Transaction transaction, String folder) {
    this.transaction = transaction;
    this.storage = transaction.table().storage();
    this.folder = folder;
    this.manifests = new LsmManifests(storage, folder);
  }

  void append(Timeline timeline, List<TimelineInstant> instants) {
    Table table = transaction.table();
    SortedMap<String, Long> files = manifests.currentFiles();
    List<InstantTime> times = instants.stream().map(TimelineInstant::time).toList();
    add(
        files,
        new LsmFileName(Collections.min(times), Collections.max(times), 0),
        () -> times,
        sink ->
            instants.forEach(
                instant ->
                    sink.accept(
                        LsmRow.of(
                            ArchivableInstant.read(timeline, instant, table.timelineZone()),
                            table.version()))));
    for (int level = 0; level < TOP_LEVEL; level++) {
      merge(files, level);
    }
    manifests.publish(transaction, files);
    deleteOutdated(files.keySet());
  }

  private void merge(SortedMap<String, Long> files, int level) {
    List<LsmFileName> parts =
        files.entrySet().stream()
            .filter(file -> file.getValue() <= LARGEST_MERGED_BYTES)
            .flatMap(file -> LsmFileName.parse(file.getKey()).stream())
            .filter(name -> name.level() == level)
            .limit(FILES_IN_A_MERGE)
            .toList();
    if (parts.size() == FILES_IN_A_MERGE) {
      InstantTime max = Collections.max(parts, Comparator.comparing(LsmFileName::max)).max();
      add(
          files,
          new LsmFileName(parts.get(0).min(), max, level + 1),
          () -> parts.stream().flatMap(part -> timesIn(part).stream()).toList(),
          sink -> parts.forEach(part -> LsmFileReader.forEachRow(storage, pathOf(part), sink)));
      parts.forEach(part -> files.remove(part.toString()));
    }
  }

  /** Writes a history file, or reuses a whole one of this name that a killed archiver left. */
  private void add(
      SortedMap<String, Long> files,
      LsmFileName preferred,
      Supplier<List<InstantTime>> times,
      Consumer<Consumer<LsmRow>> rows) {
    LsmFileName name = preferred;
    while (storage.hasFile(pathOf(name)) && !holds(name, times.get())) {
      name = name.widened();
    }
    String path = pathOf(name);
    if (!storage.hasFile(path)) {
      transaction.place(
          path,
          out -> {
            try (LsmFileWriter output = new LsmFileWriter(out)) {
              rows.accept(output::write);
            }
          });
    }
    Optional<StorageEntry> stored = storage.statFile(path);
    if (stored.isEmpty()) {
      throw new TransientException(storage.locationOf(path) + " vanished after it was written.");
    }
    files.put(name.toString(), stored.get().bytes());
  }

  private boolean holds(LsmFileName name, List<InstantTime> times) {
    return ArchiveLayout.unlessDamaged(() -> timesIn(name).equals(times), false);
  }

  private List<InstantTime> timesIn(LsmFileName name) {
    List<InstantTime> times = new ArrayList<>();
    LsmFileReader.forEachRow(storage, pathOf(name), row -> times.add(row.time()));
    return times;
  }

  private void deleteOutdated(Set<String> current) {
    List<LsmFileName> live =
        current.stream().flatMap(name -> LsmFileName.parse(name).stream()).toList();
    List<StorageEntry> stored = storage.list(folder);
    List<Long> numbers = manifests.newestFirst();
    // If the lock is still held, no later holder can have written any of the listed files.
    transaction.requireLock();
    Set<String> needed = new HashSet<>(current);
    numbers.stream()
        .limit(MANIFESTS_KEPT)
        .forEach(number -> needed.addAll(filesUnlessDamaged(number)));
    numbers.stream()
        .skip(MANIFESTS_KEPT)
        .forEach(number -> storage.delete(manifests.pathOf(number)));
    stored.stream()
        .map(StorageEntry::name)
        .filter(name -> !needed.contains(name))
        .flatMap(name -> LsmFileName.parse(name).stream())
        .filter(name -> live.stream().anyMatch(other -> other.supersedes(name)))
        .forEach(name -> storage.delete(pathOf(name)));
  }

  private Set<String> filesUnlessDamaged(long manifest) {
    return ArchiveLayout.unlessDamaged(() -> manifests.filesOf(manifest).keySet(), Set.of());
  }

  private String pathOf(LsmFileName name) {
    return folder + "/" + name;
  }
}
