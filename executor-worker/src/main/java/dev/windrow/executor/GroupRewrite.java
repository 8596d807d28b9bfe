package dev.windrow.executor;

import dev.windrow.events.RewriteTask;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.InputFile;
import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteJob;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.work.Workers;
import dev.windrow.table.Strategies;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.PlanNotes;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.Values;
import dev.windrow.table.staging.AppliedLogs;
import dev.windrow.table.staging.Attempt;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** One attempt at one group: from the plan's words to files in the attempt's folder. */
record GroupRewrite(Table table, Timeline timeline, Plan plan, RewriteTask task, Attempt attempt) {
  Rewritten run(RewriteProgress progress) {
    return plan instanceof ClusteringPlan clustering
        ? cluster(clustering, progress)
        : new SliceRewrite(this).run(progress);
  }

  ClusteringGroup group() {
    return plan.groups().get(task.group());
  }

  /** Applies a slice's logs, and lets the caller write what is left. */
  <T> T merging(ClusteringGroup.Input slice, Function<MergedSlice, T> write) {
    slice.paths().forEach(this::existing);
    RewriteSettings settings = RewriteSettings.from(table.settings());
    try (Workers workers = new Workers(settings.threads());
        MergedSlice merged =
            new SliceReader(
                    table, timeline, TableSchema.current(table, timeline), settings, workers)
                .open(slice)) {
      return write.apply(merged);
    }
  }

  private Rewritten cluster(ClusteringPlan clustering, RewriteProgress progress) {
    PlanNotes notes = plan.notes().orElseThrow();
    ClusteringGroup group = group();
    String token = WriteTokens.of(task.group(), clustering.sortColumns(), notes.layout());
    IntFunction<OutputFile> outputs =
        index ->
            new OutputFile(
                attempt.stagedPath(index), BaseFile.nameOf(fileId(index), token, task.plan()));
    List<AppliedLogs> merges = new ArrayList<>();
    RewriteJob job =
        new RewriteJob(
            table.storage(),
            inputFiles(merges, progress),
            FileShape.of(table, TableSchema.current(table, timeline), group.partition()),
            new RowOrder(clustering.sortColumns(), Values.choice(Layout.class, notes.layout())),
            group.outputFiles(),
            notes.maxFileBytes(),
            outputs);
    List<WrittenFile> written =
        job.inputs().isEmpty()
            ? List.of()
            : Strategies.find(
                    ExecutionStrategy.class, "execution strategy", notes.executionStrategy())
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
    return new Rewritten(stats, merges);
  }

  /**
   * A slice with logs gives its base file less some rows, and a scratch file of the log rows that
   * win.
   */
  private List<InputFile> inputFiles(List<AppliedLogs> merges, RewriteProgress progress) {
    List<InputFile> files = new ArrayList<>();
    for (ClusteringGroup.Input slice : group().inputs()) {
      if (slice.logFiles().isEmpty()) {
        files.add(new InputFile(slice.basePath(), existing(slice.basePath()).bytes()));
        continue;
      }
      progress.advanced(0, 1);
      files.addAll(
          merging(
              slice,
              merged -> {
                merges.add(Rewritten.merge(slice, merged.counts()));
                return merged.asInputs(attempt.scratchPath(merges.size()));
              }));
    }
    return files;
  }

  /** The attempt's random id makes the file ids, so two attempts never share a name. */
  private String fileId(int index) {
    return attempt.id() + "-" + index;
  }

  private StorageEntry existing(String path) {
    return table
        .storage()
        .stat(path)
        .orElseThrow(
            () ->
                new WindrowException(
                    table.storage().locationOf(path) + " is in the plan, but no longer exists."));
  }
}
