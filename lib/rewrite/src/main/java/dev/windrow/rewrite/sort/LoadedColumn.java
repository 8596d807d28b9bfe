package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.DictionaryIds;
import dev.windrow.rewrite.column.HeapSpan;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.work.ProgressTracker;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/** A column in memory whose rows can be read in any order. */
final class LoadedColumn {
  private static final int BATCH_ROWS = 2048;

  private final ColumnBatch column;

  /** If present, the column's values are ids in this. */
  private final Optional<ColumnBatch> dictionary;

  /**
   * For a repeated column, each row's first entry and first value, and then those after the last
   * row.
   */
  private final long[] starts;

  private Optional<BlockedOrder> dealt = Optional.empty();

  /** Keeps the compiler from dropping the reads of {@link #prefetchStrings}. */
  @SuppressWarnings("UnusedVariable")
  private int prefetched;

  /** Takes ownership of the batch, and changes it. */
  LoadedColumn(ColumnBatch column) {
    this(column, Optional.empty());
  }

  LoadedColumn(ColumnBatch column, Optional<ColumnBatch> dictionary) {
    this.column = column;
    this.dictionary = dictionary;
    this.starts = column.shape.isRepeated() ? startsOf(column) : new long[0];
    if (!column.shape.isRepeated()) {
      alignValuesWithRows();
    }
  }

  static LoadedColumn of(
      InputRows input, LeafColumn leaf, RowRange range, ProgressTracker progress) {
    return of(new ColumnBatch(leaf.shape()), input, leaf, range, progress);
  }

  /**
   * Loads another column into this one's memory, which saves clearing and collecting it. This one
   * is then gone.
   */
  LoadedColumn replaceBy(
      InputRows input, LeafColumn leaf, RowRange range, ProgressTracker progress) {
    return of(column.recycleAs(leaf.shape()), input, leaf, range, progress);
  }

  private static LoadedColumn of(
      ColumnBatch empty,
      InputRows input,
      LeafColumn leaf,
      RowRange range,
      ProgressTracker progress) {
    return DictionaryLoader.load(empty, input, leaf, range, progress)
        .orElseGet(
            () -> new LoadedColumn(input.loadInto(empty, leaf, range, progress::stillWorking)));
  }

  /**
   * Takes the first step of an order, after which no other can be gathered. The scratch memory is
   * exchanged for the column's.
   */
  long[] deal(BlockedOrder order, long[] scratch) {
    if (column.shape.isRepeated()) {
      return scratch;
    }
    long[] byRow = column.values;
    column.values = scratch.length >= byRow.length ? scratch : new long[byRow.length];
    order.deal(byRow, column.values);
    if (column.valueCount < column.rows) {
      byte[] definitions = column.definitions;
      column.definitions = new byte[definitions.length];
      order.deal(definitions, column.definitions);
    }
    dealt = Optional.of(order);
    return byRow;
  }

  /** Streams a range of the rows in their sorted order. Strings are not copied. */
  void gather(Permutation order, RowRange places, Consumer<ColumnBatch> sink) {
    ColumnBatch batch = new ColumnBatch(column.shape, column.heap);
    int[] ids = new int[0];
    for (long from = places.from(); from < places.to(); from += batch.rows) {
      batch.clearRows();
      int to = (int) Math.min(places.to(), from + BATCH_ROWS);
      if (column.shape.isRepeated()) {
        gatherRepeated(order, (int) from, to, batch);
      } else {
        gatherFlat(order, (int) from, to, batch);
      }
      if (dictionary.isPresent()) {
        ids = ids.length < batch.valueCount ? new int[batch.values.length] : ids;
        lookUp(batch, dictionary.get(), ids);
      } else if (column.shape.binary()) {
        prefetchStrings(batch);
      }
      sink.accept(batch);
    }
  }

  private static void lookUp(ColumnBatch batch, ColumnBatch dictionary, int[] ids) {
    long[] values = batch.values;
    long[] distinct = dictionary.values;
    for (int i = 0, count = batch.valueCount; i < count; i++) {
      int id = (int) values[i];
      ids[i] = id;
      values[i] = distinct[id];
    }
    batch.ids = new DictionaryIds(dictionary, dictionary.valueCount, ids);
  }

  /**
   * Each entry writes its row's start, and the row's first entry does so last. That takes no
   * branch.
   */
  private static long[] startsOf(ColumnBatch column) {
    long[] starts = new long[column.rows + 1];
    int present = column.shape.maxDefinition();
    int value = column.valueCount;
    starts[column.rows] = (long) column.entries << 32 | value;
    for (int entry = column.entries - 1, row = column.rows - 1; entry >= 0; entry--) {
      value -= column.definitions[entry] == present ? 1 : 0;
      starts[row] = (long) entry << 32 | value;
      row -= column.repetitions[entry] == 0 ? 1 : 0;
    }
    return starts;
  }

  /**
   * The strings lie all over the heap. A loop that only touches them has many cache misses in
   * flight at once, where the encoder would wait for each in turn.
   */
  private void prefetchStrings(ColumnBatch batch) {
    byte[] heap = column.heap.array;
    long[] spans = batch.values;
    int count = batch.valueCount;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      long span = spans[i];
      if (HeapSpan.length(span) > 0) {
        sum += heap[HeapSpan.offset(span)] + heap[HeapSpan.end(span) - 1];
      }
    }
    prefetched = sum;
  }

  private void alignValuesWithRows() {
    int value = column.valueCount;
    for (int row = column.rows - 1; row >= value; row--) {
      if (column.definitions[row] == column.shape.maxDefinition()) {
        column.values[row] = column.values[--value];
      }
    }
  }

  private void gatherFlat(Permutation order, int from, int to, ColumnBatch batch) {
    int count = to - from;
    byte present = (byte) column.shape.maxDefinition();
    batch.reserve(count);
    batch.rows = count;
    batch.entries = count;
    int[] rows = dealt.map(BlockedOrder::slotOfPlace).orElse(order.rows());
    long[] source = column.values;
    long[] target = batch.values;
    for (int i = 0; i < count; i++) {
      target[i] = source[rows[from + i]];
    }
    if (column.valueCount == column.rows) {
      Arrays.fill(batch.definitions, 0, count, present);
      batch.valueCount = count;
      return;
    }
    byte[] stored = column.definitions;
    byte[] definitions = batch.definitions;
    for (int i = 0; i < count; i++) {
      definitions[i] = stored[rows[from + i]];
    }
    int values = 0;
    for (int i = 0; i < count; i++) {
      target[values] = target[i];
      values += (present - 1 - definitions[i]) >>> 31;
    }
    batch.valueCount = values;
  }

  /** Looks all rows up before it copies any, again so that the cache misses overlap. */
  private void gatherRepeated(Permutation order, int from, int to, ColumnBatch batch) {
    long[] entries = new long[to - from];
    long[] values = new long[to - from];
    for (int i = 0; i < entries.length; i++) {
      int row = order.rowAt(from + i);
      long start = starts[row];
      long counts = starts[row + 1] - start;
      entries[i] = HeapSpan.of((int) (start >>> 32), (int) (counts >>> 32));
      values[i] = HeapSpan.of((int) start, (int) counts);
    }
    int sum = 0;
    for (int i = 0; i < entries.length; i++) {
      int entry = HeapSpan.offset(entries[i]);
      sum +=
          column.repetitions[entry]
              + column.definitions[entry]
              + (int) column.values[Math.min(entry, HeapSpan.offset(values[i]))];
    }
    prefetched = sum;
    for (int i = 0; i < entries.length && batch.entries < ColumnBatch.FULL_ENTRIES; i++) {
      batch.reserve(HeapSpan.length(entries[i]));
      for (int entry = HeapSpan.offset(entries[i]); entry < HeapSpan.end(entries[i]); entry++) {
        batch.repetitions[batch.entries] = column.repetitions[entry];
        batch.definitions[batch.entries++] = column.definitions[entry];
      }
      for (int value = HeapSpan.offset(values[i]); value < HeapSpan.end(values[i]); value++) {
        batch.addValue(column.values[value]);
      }
      batch.rows++;
    }
  }
}
