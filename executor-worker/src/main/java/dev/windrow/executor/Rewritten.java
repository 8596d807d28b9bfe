package dev.windrow.executor;

import dev.windrow.events.RewriteTask;
import dev.windrow.rewrite.slice.MergeCounts;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.staging.AppliedLogs;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.staging.Manifest;
import java.util.List;

/** The files that an attempt has staged, and what the logs that it applied did to the rows. */
record Rewritten(List<WriteStat> files, List<AppliedLogs> merges) {
  static final Rewritten NOTHING = new Rewritten(List.of(), List.of());

  static AppliedLogs merge(ClusteringGroup.Input slice, MergeCounts counts) {
    return new AppliedLogs(slice, counts.inserts(), counts.updates(), counts.deletes());
  }

  Manifest toManifest(RewriteTask task, Attempt attempt, String executor) {
    return new Manifest(task.group(), attempt.id(), executor, files, merges);
  }
}
