package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import java.util.stream.Stream;

/**
 * Deletes what a paused process wrote after its instant was rolled back. Such a file is invisible
 * at first, and would turn into committed data once archival passed its instant.
 */
public final class LateFiles {
  private LateFiles() {}

  public static void sweep(Table table, Timeline timeline) {
    Storage storage = table.storage();
    for (RollbackPlan rollback : timeline.rollbacks()) {
      InstantTime target = rollback.target();
      // Hudi runs a plan again under the same time, so a rolled-back instant can be a live one.
      if (timeline.write(target).isEmpty() && !timeline.isCommitted(target)) {
        Markers markers = new Markers(storage, target);
        List<String> marked = markers.markedFiles();
        Stream.concat(rollback.files().stream(), marked.stream())
            .filter(path -> path.endsWith("_" + target + ".parquet") && storage.exists(path))
            .forEach(storage::delete);
        if (!marked.isEmpty()) {
          markers.deleteAll();
        }
      }
    }
  }
}
