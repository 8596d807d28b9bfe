package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.work.SpillFile;
import dev.windrow.table.WindrowException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Sorts the rows of the inputs within a budget of memory: at once if they fit, else in runs. */
public final class Sorter {
  /** What a sort holds for each row: its key's span and level, three packed forms, and ties. */
  private static final int SORT_BYTES_PER_ROW = 44;

  /** Half of what an array can hold, since sizes are estimates. */
  private static final long MAX_COLUMN_BYTES = 1L << 30;

  private static final int MAX_RUNS = 10_000;

  /** About this many columns can be loaded in the time that the sort takes. */
  private static final int EARLY_COLUMNS_PER_THREAD = 3;

  private final InputRows input;
  private final List<LeafColumn> sortColumns;
  private final SortKeys keys;
  private final RewriteThreads workers;
  private final ProgressTracker progress;
  private final List<LeafColumn> moved;

  /** Only the given columns can be read afterwards. They will be read in that order. */
  public Sorter(
      InputRows input,
      List<LeafColumn> columns,
      List<LeafColumn> sortColumns,
      SortKeys keys,
      RewriteThreads workers,
      ProgressTracker progress) {
    this.input = input;
    this.sortColumns = sortColumns;
    this.keys = keys;
    this.workers = workers;
    this.progress = progress;
    this.moved = columns.stream().filter(leaf -> leaf.index() != MetaColumns.FILE_NAME).toList();
  }

  /**
   * Returns the sorted rows, without their old file names.
   *
   * @param memoryBytes what sorting may hold
   * @param writerBytes the part of that which the caller needs while it reads the result
   */
  public RowSource sort(long memoryBytes, long writerBytes, SpillFile spill) {
    RowRange all = new RowRange(0, input.rows());
    long dealingBytes = all.count() * (2L * Integer.BYTES + (long) workers.threads() * Long.BYTES);
    if (fits(all, moved.size(), memoryBytes - writerBytes - dealingBytes)) {
      Optional<RowSource> sorted = sortInMemory(all, memoryBytes);
      if (sorted.isPresent()) {
        return sorted.get();
      }
    }
    progress.expectTwoPasses();
    List<MergeOrder.Run> runs = new ArrayList<>();
    for (long from = 0; from < all.to(); ) {
      if (runs.size() == MAX_RUNS) {
        throw new WindrowException(
            "Cannot sort %d rows in %d bytes of memory: it would take more than %d runs. Raise windrow.rewrite.memory."
                .formatted(all.count(), memoryBytes, MAX_RUNS));
      }
      RowRange range =
          new RowRange(from, all.to())
              .longestPrefix(start -> fits(start, workers.threads(), memoryBytes));
      from += spillRun(range, memoryBytes, spill, runs);
      input.releaseBefore(from);
    }
    return new MergedRows(input, runs, new MergeOrder(runs, keys.boundaryBytes(), spill, progress));
  }

  /** Returns empty if the keys turn out too large for memory. */
  private Optional<RowSource> sortInMemory(RowRange all, long memoryBytes) {
    BatchCursor[] keyColumns = loadKeyColumns(all);
    Map<Integer, Supplier<LoadedColumn>> loading = startLoading(all, memoryBytes);
    ColumnBatch allKeys = makeKeys(keyColumns, all, memoryBytes);
    Arrays.fill(keyColumns, null); // This frees their memory for the sort.
    return allKeys.rows < all.count()
        ? Optional.empty()
        : Optional.of(
            new PermutedRows(
                input, KeySorter.sort(allKeys, keys.boundaryBytes(), progress), loading, progress));
  }

  /** Starts loading columns on the other threads during the sort, as far as memory allows. */
  private Map<Integer, Supplier<LoadedColumn>> startLoading(RowRange all, long memoryBytes) {
    Map<Integer, Supplier<LoadedColumn>> loading = new HashMap<>();
    double room = (double) memoryBytes / 2 - sortingBytes(all);
    for (LeafColumn leaf : moved) {
      room -= heldBytes(leaf, all);
      if (room < 0 || loading.size() >= EARLY_COLUMNS_PER_THREAD * (workers.threads() - 1)) {
        break;
      }
      loading.put(leaf.index(), workers.start(() -> LoadedColumn.of(input, leaf, all, progress)));
    }
    return loading;
  }

  /**
   * Whether the keys of a range, and then its largest few columns together, fit a budget. A column
   * that outgrows its estimate takes three times that while its array doubles.
   */
  private boolean fits(RowRange range, int columnsAtOnce, long budgetBytes) {
    double[] sizes = moved.stream().mapToDouble(leaf -> heldBytes(leaf, range)).sorted().toArray();
    double columns = Arrays.stream(sizes).skip(Math.max(0, sizes.length - columnsAtOnce)).sum();

    return sizes[sizes.length - 1] <= Math.min(MAX_COLUMN_BYTES, budgetBytes / 3)
        && Math.max(sortingBytes(range), columns + (double) range.count() * Integer.BYTES)
            <= (double) budgetBytes;
  }

  /** Keys are a second copy of their columns, and a third while their heap grows. */
  private double sortingBytes(RowRange range) {
    return 3 * sortColumns.stream().mapToDouble(leaf -> input.loadedBytes(leaf, range)).sum()
        + (double) range.count() * SORT_BYTES_PER_ROW;
  }

  private double heldBytes(LeafColumn leaf, RowRange range) {
    double rowStarts = leaf.shape().isRepeated() ? 2.0 * Integer.BYTES * (double) range.count() : 0;
    return input.loadedBytes(leaf, range) + rowStarts;
  }

  /** Sorts and spills the start of a range, and returns its length. */
  private int spillRun(
      RowRange range, long memoryBytes, SpillFile spill, List<MergeOrder.Run> runs) {
    SortedKeys sorted = sortAndSpillKeys(range, memoryBytes, spill);
    Permutation order = sorted.order();
    RowRange places = new RowRange(0, order.size());
    Map<Integer, SpilledColumn> columns = new ConcurrentHashMap<>();
    workers.forEach(
        moved,
        leaf -> {
          LoadedColumn column = LoadedColumn.of(input, leaf, places.shift(range.from()), progress);
          columns.put(
              leaf.index(),
              SpilledColumn.write(spill, leaf.shape(), sink -> column.gather(order, places, sink)));
          progress.add(places.count());
        });
    progress.add(places.count() * (input.schema().leaves().size() - moved.size()));
    runs.add(new MergeOrder.Run(sorted.keys(), columns));
    return order.size();
  }

  private record SortedKeys(Permutation order, SpilledColumn keys) {}

  private SortedKeys sortAndSpillKeys(RowRange range, long memoryBytes, SpillFile spill) {
    ColumnBatch runKeys = makeKeys(loadKeyColumns(range), range, memoryBytes);
    Permutation order = KeySorter.sort(runKeys, keys.boundaryBytes(), progress);
    RowRange places = new RowRange(0, order.size());
    return new SortedKeys(
        order,
        SpilledColumn.write(
            spill, SortKeys.SHAPE, sink -> new LoadedColumn(runKeys).gather(order, places, sink)));
  }

  /**
   * Makes the keys of a range, or of a prefix if they outgrow their share of the memory. Footers
   * cannot predict that, since a long string is stored once in a dictionary but is in every key.
   */
  private ColumnBatch makeKeys(BatchCursor[] row, RowRange range, long memoryBytes) {
    long maxHeapBytes = Math.min(MAX_COLUMN_BYTES, memoryBytes / 3);
    ColumnBatch made = new ColumnBatch(SortKeys.SHAPE);
    made.reserve(range.count());
    do {
      int start = made.heap.size;
      keys.appendKey(row, made.heap);
      made.addEntry(0, 0);
      made.addValue(HeapSpan.of(start, made.heap.size - start));
      for (BatchCursor cursor : row) {
        cursor.advance();
      }
      if (made.rows % ColumnBatch.FULL_ENTRIES == 0) {
        progress.stillWorking();
      }
    } while (made.rows < range.count() && made.heap.size < maxHeapBytes);
    return made;
  }

  private BatchCursor[] loadKeyColumns(RowRange range) {
    return workers
        .map(sortColumns, leaf -> new BatchCursor(input.load(leaf, range, progress::stillWorking)))
        .toArray(BatchCursor[]::new);
  }
}
