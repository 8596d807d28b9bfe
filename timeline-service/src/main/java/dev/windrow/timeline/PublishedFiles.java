package dev.windrow.timeline;

import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.TimelineEntry;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files on one table's active timeline, according to the event log. Only applying an event
 * changes this state, so a restart rebuilds it with the same code that keeps it up to date.
 */
final class PublishedFiles {
  /** Identifies one version of a file, so that chunks of different versions are never mixed. */
  private record FileVersion(InstantFile file, long bytes, long modified) {}

  private final NavigableMap<InstantFile, FileVersion> active = new TreeMap<>(InstantFile.ORDER);
  private final Map<FileVersion, Set<Integer>> partlySent = new HashMap<>();

  void apply(TimelineMessage event) {
    if (event instanceof InstantChanged changed && !changed.fromArchive()) {
      InstantFile.parse(changed.fileName()).ifPresent(file -> addChunk(file, changed));
    } else if (event instanceof InstantRemoved removed) {
      InstantFile.parse(removed.fileName()).ifPresent(active::remove);
    }
  }

  private void addChunk(InstantFile file, InstantChanged event) {
    FileVersion version = new FileVersion(file, event.fileBytes(), event.at());
    Set<Integer> chunks = partlySent.computeIfAbsent(version, first -> new HashSet<>());
    chunks.add(event.chunk());
    if (chunks.size() >= event.chunks()) {
      partlySent.remove(version);
      active.put(file, version);
    }
  }

  /**
   * Compares the length as well as the name, since an inflight file may be seen while still empty.
   * Only its time tells a savepoint from one that was deleted and made again.
   */
  boolean has(TimelineEntry entry) {
    FileVersion known = active.get(entry.file());
    return known != null
        && known.bytes() == entry.bytes()
        && (entry.file().action() != Action.SAVEPOINT
            || known.modified() == entry.modified().toEpochMilli());
  }

  /** Whether the log has this file or its completed one: archivers delete pending files first. */
  boolean accountsFor(InstantFile file) {
    return active.containsKey(file)
        || active.tailMap(file).keySet().stream()
            .takeWhile(later -> later.time().equals(file.time()))
            .anyMatch(
                later ->
                    later.state() == State.COMPLETED
                        && later.action() == file.action().completesAs());
  }

  /** Returns the active files, oldest first. */
  Set<InstantFile> files() {
    return Collections.unmodifiableSet(active.keySet());
  }
}
