package dev.windrow.table.undo;

import static java.util.stream.Collectors.toCollection;

import dev.windrow.table.Table;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Which writes a restore to a saved commit undoes. These are Hudi's rules, so that both agree. */
public record LaterWrites(Table table, TimelineInstant saved) {
  /**
   * Writes go by their completion where the table records it. A compaction goes by its start, as it
   * holds only what had completed by then.
   */
  public boolean include(InstantFile completed) {
    return (isCompaction(completed) || isCompaction(saved.file()))
        ? completed.time().isAfter(saved.time())
        : completed.completion().orElse(completed.time()).isAfter(saved.completionOrder());
  }

  private boolean isCompaction(InstantFile completed) {
    return table.properties().isMergeOnRead() && completed.action() == Action.COMMIT;
  }

  /** The completed ones, and every pending write. */
  public Set<InstantTime> on(Timeline timeline) {
    return Stream.concat(
            timeline.completedWrites().stream().filter(write -> include(write.file())),
            timeline.pendingWrites().stream())
        .map(TimelineInstant::time)
        .collect(toCollection(HashSet::new));
  }

  /** Describes one that has been archived, and so cannot be undone. */
  Optional<String> archived() {
    NavigableSet<InstantTime> found = new TreeSet<>();
    table
        .archive()
        .forEachFile(
            time -> true,
            Optional.of(saved.time()).filter(time -> !table.version().recordsCompletionTimes()),
            (file, content) -> {
              if (file.state() == State.COMPLETED && file.action().writesData() && include(file)) {
                found.add(file.time());
              }
            });
    return found.stream()
        .findFirst()
        .map("the later write %s has been archived, and cannot be undone"::formatted);
  }
}
