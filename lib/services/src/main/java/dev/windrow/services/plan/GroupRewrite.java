package dev.windrow.services.plan;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.RewriteTask;
import dev.windrow.rewrite.BaseFileWriter;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.InputFile;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteJob;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.Rewriter;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.services.staging.AppliedLogs;
import dev.windrow.services.staging.Attempt;
import dev.windrow.table.PlanSchema;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One attempt at one group of a plan. */
public record GroupRewrite(
    Table table, Timeline timeline, Plan plan, RewriteTask task, Attempt attempt) {
  public ClusteringGroup group() {
    return plan.groups().get(task.group());
  }

  /** The columns of the plan's new files. */
  public TableSchema schema() {
    return PlanSchema.of(table, timeline, task.plan());
  }

  /** Lends the caller a reader of the plan's slices. */
  public <T> T reading(Function<SliceReader, T> use) {
    RewriteSettings settings = RewriteSettings.from(table.settings());
    try (RewriteThreads workers = new RewriteThreads(settings.threads())) {
      return use.apply(new SliceReader(table, timeline, schema(), settings, workers));
    }
  }

  /** Applies a slice's logs, and lets the caller write the result. */
  public <T> T merging(ClusteringGroup.Input slice, Function<MergedSlice, T> write) {
    return merging(slice, SliceReader::open, write);
  }

  /** The same for a slice that is opened in another way. */
  public <T> T merging(
      ClusteringGroup.Input slice,
      BiFunction<SliceReader, ClusteringGroup.Input, MergedSlice> open,
      Function<MergedSlice, T> write) {
    existing(slice.paths());
    return reading(
        reader -> {
          try (MergedSlice merged = open.apply(reader, slice)) {
            return write.apply(merged);
          }
        });
  }

  /**
   * The rows of some slices as inputs of the engine. A slice with logs becomes two: its surviving
   * base rows and its winning log rows.
   *
   * @param merges gets an entry for each slice with logs
   */
  public List<InputFile> inputFiles(
      List<ClusteringGroup.Input> slices, List<AppliedLogs> merges, RewriteProgress progress) {
    Map<String, StorageEntry> plain =
        existing(
            slices.stream()
                .filter(slice -> slice.logFiles().isEmpty())
                .map(ClusteringGroup.Input::basePath)
                .toList());
    List<InputFile> files = new ArrayList<>();
    for (ClusteringGroup.Input slice : slices) {
      if (slice.logFiles().isEmpty()) {
        files.add(
            new InputFile(slice.basePath(), requireNonNull(plain.get(slice.basePath())).bytes()));
        continue;
      }
      progress.advanced(0, 1);
      files.addAll(
          merging(
              slice,
              merged -> {
                merges.add(RewriteResult.merge(slice, merged.counts()));
                return merged.asInputs(attempt.scratchPath(merges.size()));
              }));
    }
    return files;
  }

  /**
   * Writes exactly one base file, however many rows the inputs have, and even if they have none.
   */
  public WrittenFile writeOneFile(
      List<InputFile> inputs, RowOrder order, OutputFile file, RewriteProgress progress) {
    RewriteSettings settings = RewriteSettings.from(table.settings());
    FileShape shape = FileShape.of(table, schema(), group().partition());
    List<WrittenFile> written =
        new Rewriter(settings)
            .rewrite(
                new RewriteJob(
                    table.storage(), inputs, shape, order, 1, Long.MAX_VALUE, index -> file),
                progress);
    if (!written.isEmpty()) {
      return written.get(0);
    }
    try (RewriteThreads workers = new RewriteThreads(1);
        BaseFileWriter empty =
            BaseFileWriter.ofStoredRows(
                table.storage(), file, shape, Optional.empty(), settings, workers)) {
      return empty.finish();
    }
  }

  /** Where an output waits until the committer moves it into the group's partition. */
  public OutputFile stagedOutput(int index, String fileName) {
    return new OutputFile(
        attempt.stagedPath(index),
        fileName,
        Optional.of(RelativePaths.join(group().partition(), fileName)));
  }

  /** Looks up input files, and throws if one is gone. */
  private Map<String, StorageEntry> existing(List<String> paths) {
    Map<String, StorageEntry> found = table.storage().statFiles(paths);
    for (String path : paths) {
      if (!found.containsKey(path)) {
        throw new WindrowException(
            table.storage().locationOf(path) + " is in the plan, but no longer exists.");
      }
    }
    return found;
  }
}
