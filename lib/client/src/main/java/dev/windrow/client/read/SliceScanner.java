package dev.windrow.client.read;

import dev.windrow.client.filter.Filter;
import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.ReadAhead;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** Reads the rows of a plan, one batch of the wanted columns at a time. */
public final class SliceScanner {
  private final ReadPlan plan;
  private final FileSchema schema;
  private final List<LeafColumn> columns;

  /** The query's own filter, and its range of commits. */
  private final Filter filter;

  public SliceScanner(ReadPlan plan) {
    this.plan = plan;
    this.schema = FileSchema.of(plan.schema().avro());
    this.columns =
        schema.leavesOf(
            schema.root().children().stream()
                .filter(field -> plan.rowType().getField(field.name()) != null)
                .toList());
    Optional<Filter> commits =
        plan.selection()
            .commitTimes()
            .map(isWanted -> new CommitTimeFilter(schema.leaf(MetaColumns.COMMIT_TIME), isWanted));
    this.filter =
        new Filter.All(Stream.concat(plan.rows().filter().stream(), commits.stream()).toList());
  }

  public ScanReport forEach(Consumer<? super GenericRecord> action) {
    try (RewriteThreads workers = newThreads()) {
      return forEachBatch(
          workers,
          batch -> {
            RecordAssembler records = new RecordAssembler(batch, plan.rowType());
            for (int row = 0; row < batch.rows(); row++) {
              action.accept(records.next());
            }
          });
    }
  }

  /** Reads only the columns that decide which rows count, and so often only footers. */
  public ScanReport count() {
    try (RewriteThreads workers = newThreads()) {
      return new SelectiveScan(plan, schema, filter, List.of(), workers, batch -> {}).run();
    }
  }

  /** As many threads as the table's settings give a read. */
  public RewriteThreads newThreads() {
    return new RewriteThreads(RewriteSettings.from(plan.table().settings()).threads());
  }

  /**
   * Hands over batches on the calling thread. The action may keep them, and may use the workers
   * too.
   */
  public ScanReport forEachBatch(RewriteThreads workers, Consumer<RowBatch> action) {
    if (plan.rows().isSelective()) {
      return new SelectiveScan(plan, schema, filter, columns, workers, action).run();
    }
    LongAdder rows = new LongAdder();
    scanWholeFiles(workers, action.andThen(batch -> rows.add(batch.rows())));
    return ScanReport.ofRows(rows.sum());
  }

  /** Every page of the columns will be needed, so they are fetched ahead, and small files whole. */
  private void scanWholeFiles(RewriteThreads workers, Consumer<RowBatch> action) {
    Table table = plan.table();
    try (ReadAhead smallFiles = ReadAhead.ofOneCore(table.storage())) {
      Set<String> small = expectSmallFiles(smallFiles);
      SliceReader merger = null;
      for (FileSlice slice : plan.selection().slices()) {
        if (!slice.hasLogFiles()) {
          FileShape shape = FileShape.of(table, plan.schema(), slice.group().partition());
          String path = slice.asInput().basePath();
          ReadAhead files =
              small.contains(path) ? smallFiles : ReadAhead.ofOneCore(table.storage());
          scan(new BaseFileReader(files, path, shape), new BitSet(), workers, action);
          files.release(path);
          continue;
        }
        if (merger == null) {
          merger = plan.merger(columns.stream(), workers);
        }
        try (MergedSlice merged = merger.open(slice.asInput())) {
          merged.base().ifPresent(base -> scan(base, merged.dropped(), workers, action));
          merged.forEachLogBatch(
              batch -> action.accept(batch.select(filter.matches(batch).stream().toArray())));
        }
      }
    }
  }

  private Set<String> expectSmallFiles(ReadAhead files) {
    Set<String> small = new HashSet<>();
    for (FileSlice slice : plan.selection().slices()) {
      String path = slice.asInput().basePath();
      if (!slice.hasLogFiles()
          && files.expectIfSmall(path, slice.baseFile().map(BaseFile::bytes).orElse(0L))) {
        small.add(path);
      }
    }
    return small;
  }

  private void scan(
      BaseFileReader file, BitSet dropped, RewriteThreads workers, Consumer<RowBatch> action) {
    List<LeafColumn> tested = filter.inputs().toList();
    for (RowRange range :
        file.ranges(Stream.concat(tested.stream(), columns.stream()).distinct().toList())) {
      BitSet rows = filter.matches(file.load(range, tested, workers));
      rows.andNot(dropped.get(Math.toIntExact(range.from()), Math.toIntExact(range.to())));
      if (!rows.isEmpty()) {
        RowBatch batch = file.load(range, columns, workers);
        action.accept(
            rows.cardinality() == batch.rows() ? batch : batch.select(rows.stream().toArray()));
      }
    }
  }
}
