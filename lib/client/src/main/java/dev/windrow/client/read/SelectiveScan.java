package dev.windrow.client.read;

import dev.windrow.client.filter.Filter;
import dev.windrow.client.read.ScanReport.Share;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.slice.MergedSlice;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the rows that a filter or a limit selects. Base files are searched ahead on other
 * threads, and what the logs replace is taken out afterwards. The logs' own rows are tested once
 * they are merged, so no statistic of a base file hides one.
 */
final class SelectiveScan {
  /** Searches on remote storage mostly wait, so up to this many run whatever the cores. */
  private static final int MAX_WAITING_SEARCHES = 16;

  private final ReadPlan plan;
  private final FileSchema schema;
  private final Filter filter;
  private final List<LeafColumn> columns;
  private final RewriteThreads workers;
  private final Consumer<RowBatch> action;
  private @Nullable SliceReader merger;
  private long left;

  /** With no columns it only counts, and never calls the action. */
  SelectiveScan(
      ReadPlan plan,
      FileSchema schema,
      Filter filter,
      List<LeafColumn> columns,
      RewriteThreads workers,
      Consumer<RowBatch> action) {
    this.plan = plan;
    this.schema = schema;
    this.filter = filter;
    this.columns = columns;
    this.workers = workers;
    this.action = action;
    this.left = plan.rows().limit();
  }

  ScanReport run() {
    Table table = plan.table();
    List<FileSlice> all = plan.selection().slices();
    List<FileSlice> slices =
        plan.rows()
            .keys()
            .map(
                keys ->
                    new BucketPruner(table, plan.selection().timeline(), keys, this::merger)
                        .prune(all))
            .orElse(all);
    ScanReport report =
        new ScanReport(
            0,
            plan.rows().partitions().skipped(),
            new Share(all.size() - slices.size(), all.size()),
            Share.NONE,
            Share.NONE,
            Share.NONE,
            Share.NONE);
    FileSearch search = new FileSearch(plan, schema, filter);
    int threads =
        Math.max(
            workers.threads(), Math.min(MAX_WAITING_SEARCHES, table.storage().parallelRequests()));
    try (RewriteThreads searchers = new RewriteThreads(threads)) {
      Deque<Supplier<Optional<FileSearch.Found>>> started = new ArrayDeque<>();
      for (int next = 0; next < slices.size() && left > 0; next++) {
        // The lead grows with the slices done, so that a small limit wastes few searches.
        int end =
            Math.min(slices.size(), next + Math.min(2 * threads - 1, next + workers.threads()));
        while (next + started.size() < end) {
          FileSlice slice = slices.get(next + started.size());
          started.add(
              searchers.start(
                  () -> slice.baseFile().map(file -> search.search(slice, searchers::checkpoint))));
        }
        Optional<FileSearch.Found> found = started.remove().get();
        report = found.map(FileSearch.Found::report).map(report::plus).orElse(report);
        read(slices.get(next), found);
      }
    }
    return report.plus(ScanReport.ofRows(plan.rows().limit() - left));
  }

  private void read(FileSlice slice, Optional<FileSearch.Found> found) {
    if (!slice.hasLogFiles()) {
      found.ifPresent(this::readBase);
      return;
    }
    try (MergedSlice merged =
        plan.rows()
            .keys()
            .map(keys -> merger().openKeys(slice.asInput(), keys))
            .orElseGet(() -> merger().open(slice.asInput()))) {
      found.ifPresent(
          base -> {
            base.rows().andNot(merged.dropped());
            readBase(base);
          });
      if (left > 0) {
        merged.forEachLogBatch(this::readLogged);
      }
    }
  }

  private void readBase(FileSearch.Found found) {
    BitSet rows = take(found.rows());
    if (!columns.isEmpty()) {
      found.file().load(rows, columns, workers, action);
    }
  }

  private void readLogged(RowBatch batch) {
    BitSet rows = take(filter.matches(batch));
    if (!columns.isEmpty() && !rows.isEmpty()) {
      action.accept(batch.select(rows.stream().toArray()));
    }
  }

  /** Clears the rows past the limit, and counts the others. */
  private BitSet take(BitSet rows) {
    if (rows.cardinality() > left) {
      rows.clear(rows.stream().skip(left).findFirst().orElseThrow(), rows.length());
    }
    left -= rows.cardinality();
    return rows;
  }

  private SliceReader merger() {
    if (merger == null) {
      merger = plan.merger(Stream.concat(columns.stream(), filter.inputs()), workers);
    }
    return merger;
  }
}
