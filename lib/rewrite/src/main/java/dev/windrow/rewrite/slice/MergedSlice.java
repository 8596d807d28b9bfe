package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.BaseFileWriter;
import dev.windrow.rewrite.InputFile;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.Rewriter;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.table.log.LogScan;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * A merged file slice: the base file's rows except the {@link #dropped} ones, then the log rows
 * that win. Each row keeps the meta columns that it was written with. Not thread-safe.
 */
public final class MergedSlice implements AutoCloseable {
  private final SliceReader reader;
  private final ClusteringGroup.Input input;
  private final Optional<BaseFileReader> base;
  private final LogScan logs;
  private final LogMerger merge;
  private final long logRecords;

  MergedSlice(
      SliceReader reader,
      ClusteringGroup.Input input,
      Optional<BaseFileReader> base,
      LogScan logs,
      LogMerger merge,
      long logRecords) {
    this.reader = reader;
    this.input = input;
    this.base = base;
    this.logs = logs;
    this.merge = merge;
    this.logRecords = logRecords;
  }

  public MergeCounts counts() {
    return new MergeCounts(
        base.map(BaseFileReader::rows).orElse(0L),
        merge.inserted,
        merge.updated,
        merge.deleted,
        logRecords,
        logs.blockCount(),
        logs.files(),
        logs.bytes(),
        logs.tornBlocks(),
        logs.rollbackBlocks());
  }

  public Optional<BaseFileReader> base() {
    return base;
  }

  /** The positions of the base file's rows that the logs update or delete. */
  public BitSet dropped() {
    return (BitSet) merge.dropped.clone();
  }

  public void forEachLogBatch(Consumer<RowBatch> action) {
    forEachBatch(logRows(), action);
  }

  /** Adds all rows to a file. Updated ones keep their places, and new ones come last. */
  public void copyTo(BaseFileWriter writer) {
    PartialUpdateFiller rows = logRows();
    RowPacker packer = reader.columns.newPartialRows().packer();
    BitSet deleted = dropped();
    deleted.andNot(merge.replaced);
    base.ifPresent(
        file -> writer.copy(file, deleted, merge.replaced, () -> packer.unpack(rows.updates())));
    forEachBatch(rows, writer::addStored);
  }

  /** Writes all rows as one file, even if there are none. */
  public WrittenFile writeBaseFile(OutputFile file) {
    try (BaseFileWriter writer =
        base.filter(former -> merge.inserted + merge.deleted == 0)
            .map(
                former ->
                    BaseFileWriter.ofSameKeys(
                        reader.table.storage(),
                        file,
                        reader.shape(input),
                        former,
                        reader.settings,
                        reader.workers))
            .orElseGet(() -> newWriter(file))) {
      copyTo(writer);
      return writer.finish();
    }
  }

  /**
   * The rows as inputs of a {@link Rewriter}, which stay valid after this slice is closed.
   *
   * @param scratchPath where the log rows go, if any win; the caller deletes that file
   */
  public List<InputFile> asInputs(String scratchPath) {
    List<InputFile> inputs = new ArrayList<>();
    if (counts().baseRows() > merge.dropped.cardinality()) {
      Optional<StorageEntry> file = reader.table.storage().statFile(input.basePath());
      inputs.add(
          new InputFile(input.basePath(), file.map(StorageEntry::bytes).orElse(0L), dropped()));
    }
    if (merge.inserted + merge.updated > 0) {
      try (BaseFileWriter writer =
          newWriter(new OutputFile(scratchPath, RelativePaths.name(scratchPath)))) {
        forEachLogBatch(writer::addStored);
        inputs.add(new InputFile(scratchPath, writer.finish().bytes()));
      }
    }
    return inputs;
  }

  /** Writes the winning records as one log file, whose blocks supersede all that were merged. */
  public WrittenLog writeSupersedingLog(String path, InstantTime instant) {
    Storage storage = reader.table.storage();
    FileSchema schema = reader.columns.schema();
    try (LogWriter log =
        new LogWriter(storage, path, schema, instant, logs.instants(), reader.settings)) {
      forEachLogBatch(log::add);
      forEachBatch(
          deletes(LogRecord.Kind.MARKED_ROW).map(PairSorter.Pair::value).iterator(), log::add);
      deletes(LogRecord.Kind.DELETE)
          .forEach(delete -> log.delete(delete.key(), input.group().partition(), delete.value()));
      return log.finish();
    }
  }

  @Override
  public void close() {
    merge.close();
  }

  /** The keys and bodies of one kind of delete. */
  private Stream<PairSorter.Pair> deletes(LogRecord.Kind kind) {
    return StreamSupport.stream(merge.deletes.spliterator(), false)
        .filter(pair -> LogRecord.decode(pair.value()).kind() == kind)
        .map(pair -> new PairSorter.Pair(pair.key(), LogRecord.decode(pair.value()).body()));
  }

  private void forEachBatch(Iterator<byte[]> rows, Consumer<RowBatch> action) {
    RowPacker packer = reader.columns.newPartialRows().packer();
    while (rows.hasNext()) {
      reader.workers.checkpoint();
      action.accept(packer.unpack(rows));
    }
  }

  private BaseFileWriter newWriter(OutputFile file) {
    return BaseFileWriter.ofStoredRows(
        reader.table.storage(), file, reader.shape(input), base, reader.settings, reader.workers);
  }

  private PartialUpdateFiller logRows() {
    String slice = reader.table.storage().locationOf(input.group().pathOf(input.group().fileId()));
    return new PartialUpdateFiller(merge, reader.columns, base, slice, reader.workers);
  }
}
