package dev.windrow.table.transaction;

import dev.windrow.table.log.LogBlockRollback;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The one way to undo the data files of an instant: it deletes the instant's own files, and then
 * cancels its blocks in the logs of version 6, which other writes share.
 */
public record FileRollback(Storage storage, InstantTime instant) {
  /** The shared logs whose blocks were cancelled, and the sizes that a rollback has to record. */
  public record Cancelled(List<String> logs, Map<String, Long> sizes) {}

  /** Undoes every file that the instant's markers name. */
  public void undoMarked() {
    undo(markers().markedFiles().stream());
  }

  /** Deletes these files, and cancels the blocks in the shared logs that the markers name. */
  public Cancelled undo(Stream<String> ownFiles) {
    return undo(ownFiles, markers()::markedSharedLogs);
  }

  /** Deletes these files, and cancels the blocks in these shared logs. */
  public Cancelled undo(List<String> ownFiles, List<String> sharedLogs) {
    return undo(ownFiles.stream(), () -> sharedLogs);
  }

  private Cancelled undo(Stream<String> ownFiles, Supplier<List<String>> sharedLogs) {
    storage.deleteFiles(ownFiles.toList());
    List<String> logs = sharedLogs.get();
    return new Cancelled(logs, LogBlockRollback.cancel(storage, instant, logs));
  }

  /** Undoes the files that a writer remembers, whose markers another process may have deleted. */
  public void undoUnmarked(Collection<String> paths) {
    Predicate<String> isOwn = path -> Markers.isNamedAfter(instant, path);
    undo(paths.stream().filter(isOwn), () -> paths.stream().filter(isOwn.negate()).toList());
  }

  private Markers markers() {
    return new Markers(storage, instant);
  }
}
