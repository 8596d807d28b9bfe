package dev.windrow.timeline;

import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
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
 * What the log says is on one table's active timeline. It changes only by applying events, so a
 * restart rebuilds it with the code that keeps it up to date.
 */
final class Published {
  /** Chunks of a file that has changed since do not count towards its new content. */
  private record Sending(InstantFile file, long bytes, long modified) {}

  private final NavigableMap<InstantFile, Long> active = new TreeMap<>(InstantFile.ORDER);
  private final Map<Sending, Set<Integer>> partlySent = new HashMap<>();

  void apply(TimelineMessage event) {
    if (event instanceof InstantChanged changed && !changed.fromArchive()) {
      InstantFile.parse(changed.fileName()).ifPresent(file -> addChunk(file, changed));
    } else if (event instanceof InstantRemoved removed) {
      InstantFile.parse(removed.fileName()).ifPresent(active::remove);
    }
  }

  private void addChunk(InstantFile file, InstantChanged event) {
    Sending sending = new Sending(file, event.fileBytes(), event.at());
    Set<Integer> chunks = partlySent.computeIfAbsent(sending, first -> new HashSet<>());
    chunks.add(event.chunk());
    if (chunks.size() >= event.chunks()) {
      partlySent.remove(sending);
      active.put(file, event.fileBytes());
    }
  }

  /** The length counts too, since an inflight file can be caught while it is still empty. */
  boolean has(TimelineEntry entry) {
    return Long.valueOf(entry.bytes()).equals(active.get(entry.file()));
  }

  /**
   * Whether the log has this file, or had it: an archiver deletes an instant's pending files first.
   */
  boolean accountsFor(InstantFile file) {
    return active.containsKey(file)
        || active.tailMap(file).keySet().stream()
            .takeWhile(later -> later.time().equals(file.time()))
            .anyMatch(
                later ->
                    later.state() == State.COMPLETED
                        && later.action() == file.action().completesAs());
  }

  /** Oldest first. */
  Set<InstantFile> files() {
    return Collections.unmodifiableSet(active.keySet());
  }
}
