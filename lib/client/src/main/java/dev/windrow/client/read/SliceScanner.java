package dev.windrow.client.read;

import dev.windrow.rewrite.BaseFileReader;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.batch.IndexedColumn;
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
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;

/** Reads the rows of a plan, one batch of the wanted columns at a time. */
public final class SliceScanner {
  private final ReadPlan plan;
  private final LeafColumn commitTime;
  private final List<LeafColumn> columns;
  private final List<LeafColumn> withCommitTime;

  public SliceScanner(ReadPlan plan) {
    FileSchema schema = FileSchema.of(plan.schema().avro());
    this.plan = plan;
    this.commitTime = schema.leaf(MetaColumns.COMMIT_TIME);
    this.columns =
        schema.leavesOf(
            schema.root().children().stream()
                .filter(field -> plan.rowType().getField(field.name()) != null)
                .toList());
    this.withCommitTime =
        Stream.concat(Stream.of(commitTime), columns.stream()).distinct().toList();
  }

  public void forEach(Consumer<? super GenericRecord> action) {
    try (RewriteThreads workers = newThreads()) {
      forEachBatch(
          workers,
          batch -> {
            RecordAssembler records = new RecordAssembler(batch, plan.rowType());
            for (int row = 0; row < batch.rows(); row++) {
              action.accept(records.next());
            }
          });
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
  public void forEachBatch(RewriteThreads workers, Consumer<RowBatch> action) {
    Table table = plan.table();
    RewriteSettings settings = RewriteSettings.from(table.settings());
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
          Timeline timeline = plan.selection().timeline();
          merger =
              new SliceReader(table, timeline, plan.schema(), withCommitTime, settings, workers);
        }
        try (MergedSlice merged = merger.open(slice.asInput())) {
          merged.base().ifPresent(base -> scan(base, merged.dropped(), workers, action));
          merged.forEachLogBatch(
              batch ->
                  action.accept(
                      batch.select(wanted(IntStream.range(0, batch.rows()), () -> batch))));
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
    for (RowRange range : file.ranges(withCommitTime)) {
      int first = Math.toIntExact(range.from());
      int[] rows =
          wanted(
              IntStream.range(0, Math.toIntExact(range.count()))
                  .filter(row -> !dropped.get(first + row)),
              () -> file.load(range, List.of(commitTime), workers));
      if (rows.length > 0) {
        action.accept(file.load(range, columns, workers).select(rows));
      }
    }
  }

  private int[] wanted(IntStream rows, Supplier<RowBatch> withTimes) {
    Optional<Predicate<String>> isWanted = plan.selection().commitTimes();
    if (isWanted.isEmpty()) {
      return rows.toArray();
    }
    IndexedColumn times = withTimes.get().indexed(MetaColumns.COMMIT_TIME);
    return rows.filter(row -> isWanted.get().test(times.text(row))).toArray();
  }
}
