package dev.windrow.rewrite;

import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.convert.CalendarRebase;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.read.KeyTwin;
import dev.windrow.rewrite.read.ParquetInput;
import dev.windrow.rewrite.read.ReadAhead;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.work.SpillFile;
import dev.windrow.rewrite.write.KeyIndex;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.storage.ParallelRequests;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Rewrites groups of base files into fewer, larger and optionally sorted ones. Thread-safe. */
public final class Rewriter {
  private final RewriteSettings settings;

  /** What one rewrite holds open. */
  private record Resources(
      ReadAhead source, SpillFile spill, RewriteThreads workers, ProgressTracker progress) {}

  public Rewriter(RewriteSettings settings) {
    this.settings = settings;
  }

  /**
   * Writes every row of the job's inputs exactly once. When it throws, its threads have ended, and
   * it has deleted its outputs as far as the storage allowed.
   */
  public List<WrittenFile> rewrite(RewriteJob job, RewriteProgress listener) {
    try (SpillFile spill = new SpillFile(settings.spillFolder());
        ReadAhead source = new ReadAhead(job.storage(), readAheadBytes(job), Optional.of(spill));
        RewriteThreads workers = new RewriteThreads(settings.threads())) {
      List<ParquetInput> files = open(job, source, workers, listener);
      FileSchema schema = schemaFor(job.shape(), files);
      job.order().check(schema);
      InputRows input = job.shape().rowsOf(source, files, schema);
      if (input.rows() == 0) {
        return List.of();
      }
      input.expect(schema.leaves());
      ProgressTracker progress =
          new ProgressTracker(workers, listener::advanced, input.rows(), schema.leaves().size());
      progress.stillWorking();

      return write(job, files, input, new Resources(source, spill, workers, progress));
    }
  }

  private List<WrittenFile> write(
      RewriteJob job, List<ParquetInput> files, InputRows input, Resources with) {
    WriteOptions options = settings.writeOptions(job.shape(), input.commonestCodec());
    double growth = OutputSizer.estimateGrowth(input, options, with.workers());
    int outputs = OutputSizer.filesFor(job, input, growth);
    boolean readsFreely =
        with.source().hasRoomFor(job.inputs().stream().mapToLong(InputFile::bytes).sum());
    Optional<KeyIndex> keys =
        outputs == 1 && readsFreely
            ? JoinedKeys.of(files, with.source(), options, with.workers())
            : Optional.empty();
    Optional<LeafColumn> twin =
        readsFreely ? keyTwinOf(job, input, with.source(), with.workers()) : Optional.empty();
    List<LeafColumn> columns =
        new ArrayList<>(input.columnsInWorkingOrder(with.workers().threads()));
    twin.ifPresent(columns::remove);
    RowSource rows =
        job.order().isSorted()
            ? job.order()
                .sorterOf(input, columns, outputs, with.workers(), with.progress())
                .sort(
                    settings.memoryBytes() - with.source().budgetBytes(),
                    options.rowGroupBytes(),
                    with.spill())
            : input;
    SortSampler sampler = new SortSampler(job.order(), input.schema(), input.rows() / outputs);
    Map<String, String> footerEntries =
        CalendarRebase.footerEntriesToCopy(files.stream().map(ParquetInput::entries));
    return new OutputWriter(job, input.schema(), options, keys, footerEntries)
        .writeAll(
            new OutputSizer(rows, outputs, job.maxFileBytes(), options.rowGroupBytes(), growth),
            new RowGroupWriter(rows, columns, twin, sampler, with.workers(), with.progress()));
  }

  /** A merge has no use for it, since it copies the pages of both columns. */
  private static Optional<LeafColumn> keyTwinOf(
      RewriteJob job, InputRows input, ReadAhead source, RewriteThreads workers) {
    List<LeafColumn> sortColumns = job.order().leavesIn(input.schema());
    return sortColumns.isEmpty()
        ? Optional.empty()
        : KeyTwin.among(
            input.schema().ownLeaves().stream()
                .filter(leaf -> !sortColumns.contains(leaf))
                .toList(),
            input,
            source,
            workers);
  }

  /** A merge needs half of the memory at most for its row group, and a sort all that it can get. */
  private long readAheadBytes(RewriteJob job) {
    long share = settings.memoryBytes() / (job.order().isSorted() ? 4 : 2);
    return Math.min(ReadAhead.AMPLE_BYTES, share);
  }

  /**
   * Reads the footers. Those of the first small files come with their rows, as far as the memory
   * reaches. It reports progress for each, because thousands of them on remote storage are slow.
   */
  private static List<ParquetInput> open(
      RewriteJob job, ReadAhead source, RewriteThreads workers, RewriteProgress listener) {
    long room = source.budgetBytes();
    for (InputFile input : job.inputs()) {
      room -= input.bytes();
      if (room < 0 || !source.expectIfSmall(input.path(), input.bytes())) {
        break;
      }
    }
    ParquetInput.Opener opener = new ParquetInput.Opener(source);
    ProgressTracker unknown = new ProgressTracker(workers, listener::advanced, 1, 1);
    Function<InputFile, ParquetInput> open =
        input -> {
          unknown.stillWorking();
          ParquetInput file = opener.open(input.path());
          Footers.remember(job.storage(), file);
          return file.without(input.leftOut());
        };
    return job.storage().parallelRequests() > workers.threads()
        ? ParallelRequests.to(job.storage()).map(job.inputs(), open)
        : workers.map(job.inputs(), open);
  }

  private static FileSchema schemaFor(FileShape shape, List<ParquetInput> files) {
    return files.stream().anyMatch(file -> file.schema().containsField(MetaColumns.OPERATION))
        ? FileSchema.withOperationColumn(shape.tableSchema())
        : FileSchema.of(shape.tableSchema());
  }
}
