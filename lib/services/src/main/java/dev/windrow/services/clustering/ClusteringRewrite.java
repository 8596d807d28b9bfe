package dev.windrow.services.clustering;

import dev.windrow.executor.ExecutionStrategy;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteJob;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.services.plan.GroupRewrite;
import dev.windrow.services.plan.RewriteResult;
import dev.windrow.services.staging.AppliedLogs;
import dev.windrow.table.Strategies;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Merges the slices of one clustering group into new file groups, in the attempt's folder. */
record ClusteringRewrite(GroupRewrite rewrite, RewriteProgress progress) {
  RewriteResult run() {
    Table table = rewrite.table();
    PlanNotes notes = rewrite.plan().notes().orElseThrow();
    ClusteringGroup group = rewrite.group();
    List<String> sortColumns = ((ClusteringPlan) rewrite.plan()).sortColumns();
    String token = WriteTokens.of(rewrite.task().group(), sortColumns, notes.layout());
    IntFunction<OutputFile> outputs =
        index ->
            rewrite.stagedOutput(
                index, BaseFile.nameOf(fileId(index), token, rewrite.task().plan()));
    List<AppliedLogs> merges = new ArrayList<>();
    RewriteJob job =
        new RewriteJob(
            table.storage(),
            rewrite.inputFiles(group.inputs(), merges, progress),
            FileShape.of(table, rewrite.schema(), group.partition()),
            new RowOrder(sortColumns, SettingParsers.choice(Layout.class, notes.layout())),
            group.outputFiles(),
            notes.maxFileBytes(),
            outputs);
    List<WrittenFile> written =
        job.inputs().isEmpty()
            ? List.of()
            : strategy(notes.executionStrategy()).rewrite(job, table.settings(), progress);
    List<WriteStat> stats = new ArrayList<>();
    for (WrittenFile file : written) {
      stats.add(
          new WriteStat(
              new FileGroupId(group.partition(), fileId(stats.size())),
              file.file().fileName(),
              file.rows(),
              file.bytes(),
              file.createMillis()));
    }
    return new RewriteResult(stats, merges);
  }

  /** Throws if the class path has no execution strategy of this name. */
  static ExecutionStrategy strategy(String name) {
    return Strategies.find(ExecutionStrategy.class, "execution strategy", name);
  }

  /** File ids come from the attempt's random id, so two attempts never share a name. */
  private String fileId(int index) {
    return rewrite.attempt().id() + "-" + index;
  }
}
