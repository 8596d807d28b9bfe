package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.work.ProgressTracker;
import dev.windrow.rewrite.work.SpillFile;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * The result of merging the keys of sorted runs: for each output row, the run that it comes from.
 * The order is spilled like a column, and every column then follows it.
 */
final class MergeOrder {
  private static final ColumnShape SHAPE = new ColumnShape(false, 0, 0);

  private static final int BATCH_ROWS = 4096;

  private final SpilledColumn steps;

  /** A range of the input, sorted and spilled: its keys, and its columns by their index. */
  record Run(SpilledColumn keys, Map<Integer, SpilledColumn> columns) {}

  private record Head(int run, SpilledColumn.Reader keys) {
    /** Of equal keys the earlier run goes first, which keeps the sort stable. */
    static int compare(Head left, Head right) {
      BatchCursor a = left.keys.cursor();
      BatchCursor b = right.keys.cursor();
      int order = HeapSpan.compareUnsigned(a.heap(), a.value(), b.heap(), b.value());
      return order != 0 ? order : Integer.compare(left.run, right.run);
    }
  }

  MergeOrder(List<Run> runs, int boundaryBytes, SpillFile file, ProgressTracker progress) {
    this.steps =
        SpilledColumn.write(file, SHAPE, sink -> merge(runs, boundaryBytes, sink, progress));
  }

  /** Passes the run number of each row in a range to the action, some thousands at a time. */
  void forEachBatch(RowRange places, Consumer<int[]> action) {
    SpilledColumn.Reader reader = steps.readFrom(places.from());
    for (long left = places.count(); left > 0; left -= BATCH_ROWS) {
      int[] runs = new int[(int) Math.min(left, BATCH_ROWS)];
      for (int i = 0; i < runs.length; i++) {
        runs[i] = (int) (next(reader) >>> 1);
      }
      action.accept(runs);
    }
  }

  long boundaryNear(long wanted, long earliest) {
    SpilledColumn.Reader reader = steps.readFrom(earliest);
    long before = -1;
    long place = earliest;
    for (; reader.cursor().hasEntry(); place++) {
      if ((next(reader) & 1) != 0) {
        if (place >= wanted) {
          break;
        }
        before = place;
      }
    }
    return Permutation.nearer(wanted, earliest, before, place);
  }

  private static long next(SpilledColumn.Reader reader) {
    BatchCursor cursor = reader.cursor();
    long step = cursor.value();
    cursor.advance();
    return step;
  }

  /** A step is the run's number, then one bit that is set where a file may end. */
  private static void merge(
      List<Run> runs, int boundaryBytes, Consumer<ColumnBatch> sink, ProgressTracker progress) {
    PriorityQueue<Head> heads = new PriorityQueue<>(Head::compare);
    for (Run run : runs) {
      heads.add(new Head(heads.size(), run.keys().readFrom(0)));
    }
    ColumnBatch batch = new ColumnBatch(SHAPE);
    Bytes previous = new Bytes();
    while (!heads.isEmpty()) {
      Head head = heads.remove();
      BatchCursor key = head.keys().cursor();
      long start =
          HeapSpan.of(
              HeapSpan.offset(key.value()), Math.min(boundaryBytes, HeapSpan.length(key.value())));
      boolean changes =
          HeapSpan.compareUnsigned(key.heap(), start, previous.array, HeapSpan.of(0, previous.size))
              != 0;
      previous.size = 0;
      previous.add(key.heap(), HeapSpan.offset(start), HeapSpan.length(start));
      batch.addEntry(0, 0);
      batch.addValue((long) head.run() << 1 | (changes ? 1 : 0));
      key.advance();
      if (head.keys().cursor().hasEntry()) {
        heads.add(head);
      }
      if (batch.entries == ColumnBatch.FULL_ENTRIES || heads.isEmpty()) {
        sink.accept(batch);
        batch.clear();
        progress.stillWorking();
      }
    }
  }
}
