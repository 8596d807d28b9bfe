package dev.windrow.executor;

import dev.windrow.events.RewriteTask;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.InputFile;
import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteJob;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.table.Strategies;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.Values;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** One attempt at one group: from the plan's words to files in the attempt's folder. */
record GroupRewrite(
    Table table, Timeline timeline, ClusteringPlan plan, RewriteTask task, Attempt attempt) {

  List<WriteStat> run(RewriteProgress progress) {
    PlanNotes notes = plan.notes().orElseThrow();
    ClusteringGroup group = plan.groups().get(task.group());
    String token = WriteTokens.of(task.group(), plan.sortColumns(), notes.layout());
    IntFunction<OutputFile> outputs =
        index ->
            new OutputFile(
                attempt.stagedPath(index), BaseFile.nameOf(fileId(index), token, task.plan()));
    RewriteJob job =
        new RewriteJob(
            table.storage(),
            group.inputs().stream().map(this::inputFile).toList(),
            FileShape.of(table, TableSchema.current(table, timeline), group.partition()),
            new RowOrder(plan.sortColumns(), Values.choice(Layout.class, notes.layout())),
            group.outputFiles(),
            notes.maxFileBytes(),
            outputs);
    List<WrittenFile> written =
        Strategies.find(ExecutionStrategy.class, "execution strategy", notes.executionStrategy())
            .rewrite(job, table.settings(), progress);
    List<WriteStat> stats = new ArrayList<>();
    for (int index = 0; index < written.size(); index++) {
      WrittenFile file = written.get(index);
      stats.add(
          new WriteStat(
              new FileGroupId(group.partition(), fileId(index)),
              file.file().fileName(),
              file.rows(),
              file.bytes(),
              file.createMillis()));
    }
    return stats;
  }

  /** The attempt's random id makes the file ids, so two attempts never share a name. */
  private String fileId(int index) {
    return attempt.id() + "-" + index;
  }

  private InputFile inputFile(ClusteringGroup.Input input) {
    String location = table.storage().locationOf(input.basePath());
    if (!input.logFiles().isEmpty()) {
      throw new WindrowException(location + " has log files, which Windrow does not merge.");
    }
    return table
        .storage()
        .stat(input.basePath())
        .map(file -> new InputFile(input.basePath(), file.bytes()))
        .orElseThrow(
            () -> new WindrowException(location + " is in the plan, but no longer exists."));
  }
}
