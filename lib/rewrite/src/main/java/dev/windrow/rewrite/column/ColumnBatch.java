package dev.windrow.rewrite.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Whole rows of one column, as Parquet models them: each entry has a repetition and a definition
 * level, and only entries at the highest definition level have a value.
 *
 * <p>Every value is a long: a sign-extended integer, 0 or 1, the bits of a float or double, or the
 * {@link HeapSpan} of a byte string in {@link #heap}. Spans may overlap, so a dictionary's strings
 * are held once and reordering rows moves no string. Fields are open to hot loops. One thread at a
 * time may change a batch.
 */
public final class ColumnBatch {
  /** A producer starts a new batch at this many entries, or at {@link #FULL_BYTES}. */
  public static final int FULL_ENTRIES = 1 << 16;

  public static final int FULL_BYTES = 1 << 20;

  /** What an entry costs in memory, apart from its string. */
  public static final int ENTRY_BYTES = Long.BYTES + 2;

  public final ColumnShape shape;
  public final Bytes heap;

  /** Empty unless the column is repeated. */
  public byte[] repetitions = new byte[0];

  public byte[] definitions = new byte[0];
  public long[] values = new long[0];
  public int rows;
  public int entries;
  public int valueCount;

  /** Set by a producer that has an id for every value, and has finished the batch. */
  public @Nullable DictionaryIds ids;

  public ColumnBatch(ColumnShape shape) {
    this(shape, new Bytes());
  }

  /** A batch whose spans point into the heap of another. */
  public ColumnBatch(ColumnShape shape, Bytes heap) {
    this.shape = shape;
    this.heap = heap;
  }

  /** An empty batch that takes over this one's arrays, which nobody may use any more. */
  public ColumnBatch recycleAs(ColumnShape other) {
    ColumnBatch next = new ColumnBatch(other, heap);
    next.definitions = definitions;
    next.values = values;
    next.repetitions =
        !other.isRepeated() || repetitions.length == definitions.length
            ? repetitions
            : new byte[definitions.length];
    next.clear();
    return next;
  }

  public void clear() {
    clearRows();
    heap.size = 0;
  }

  /** Empties the batch but keeps its heap. */
  public void clearRows() {
    ids = null;
    rows = 0;
    entries = 0;
    valueCount = 0;
  }

  /** Makes room for more entries, each with a value. */
  public void reserve(long more) {
    if (entries + more > definitions.length) {
      int capacity = Bytes.grown(definitions.length, entries + more);
      definitions = Arrays.copyOf(definitions, capacity);
      values = Arrays.copyOf(values, capacity);
      if (shape.isRepeated()) {
        repetitions = Arrays.copyOf(repetitions, capacity);
      }
    }
  }

  /** Adds an entry. If it is at the highest definition level, its value must follow. */
  public void addEntry(int repetition, int definition) {
    reserve(1);
    if (shape.isRepeated()) {
      repetitions[entries] = (byte) repetition;
    }
    definitions[entries++] = (byte) definition;
    if (repetition == 0) {
      rows++;
    }
  }

  public void addValue(long value) {
    values[valueCount++] = value;
  }

  public void addValue(byte[] source, int offset, int length) {
    values[valueCount++] = store(source, offset, length);
  }

  /** Copies a string to the heap and returns its span. */
  public long store(byte[] source, int offset, int length) {
    long span = HeapSpan.of(heap.size, length);
    heap.add(source, offset, length);
    return span;
  }

  public long bytesHeld() {
    return (long) entries * ENTRY_BYTES + heap.size;
  }

  /** The sum of the lengths of the strings, each counted as often as it occurs. */
  public long stringBytes() {
    long total = 0;
    if (shape.binary()) {
      long[] spans = values;
      for (int i = 0, count = valueCount; i < count; i++) {
        total += HeapSpan.length(spans[i]);
      }
    }
    return total;
  }

  /** The entry that lies {@code count} rows after the start of a row. */
  public int entryAfterRows(int entry, int count) {
    if (!shape.isRepeated()) {
      return entry + count;
    }
    int at = entry;
    for (int row = 0; row < count; row++) {
      do {
        at++;
      } while (at < entries && repetitions[at] != 0);
    }
    return at;
  }

  public int valuesBetween(int fromEntry, int toEntry) {
    if (valueCount == entries) {
      return toEntry - fromEntry;
    }
    int present = shape.maxDefinition();
    byte[] levels = definitions;
    int count = 0;
    for (int i = fromEntry; i < toEntry; i++) {
      count += (present - 1 - levels[i]) >>> 31;
    }
    return count;
  }

  /** Drops the rows outside a range. */
  public void keepRows(int from, int to) {
    if (from == 0 && to == rows) {
      return;
    }
    ids = null;
    int firstEntry = entryAfterRows(0, from);
    int endEntry = entryAfterRows(firstEntry, to - from);
    int firstValue = valuesBetween(0, firstEntry);
    valueCount = valuesBetween(firstEntry, endEntry);
    entries = endEntry - firstEntry;
    rows = to - from;
    System.arraycopy(values, firstValue, values, 0, valueCount);
    System.arraycopy(definitions, firstEntry, definitions, 0, entries);
    if (shape.isRepeated()) {
      System.arraycopy(repetitions, firstEntry, repetitions, 0, entries);
    }
  }

  /** Copies all rows of a batch of the same shape to the end of this one. */
  public void append(ColumnBatch other) {
    appendLevels(other, 0, other.entries);
    if (shape.binary() && other.stringBytes() < other.heap.size) {
      appendValues(other, 0, other.valueCount);
      return;
    }
    long shift = 0;
    if (shape.binary()) {
      shift = HeapSpan.of(heap.size, 0);
      heap.add(other.heap.array, 0, other.heap.size);
    }
    long[] target = values;
    System.arraycopy(other.values, 0, target, valueCount, other.valueCount);
    for (int i = valueCount, end = shift == 0 ? 0 : valueCount + other.valueCount; i < end; i++) {
      target[i] += shift;
    }
    valueCount += other.valueCount;
  }

  /** Copies the levels of whole rows. Their values must follow. */
  public void appendLevels(ColumnBatch other, int fromEntry, int toEntry) {
    int count = toEntry - fromEntry;
    reserve(count);
    System.arraycopy(other.definitions, fromEntry, definitions, entries, count);
    rows += count;
    if (shape.isRepeated()) {
      System.arraycopy(other.repetitions, fromEntry, repetitions, entries, count);
      for (int i = fromEntry; i < toEntry; i++) {
        rows -= other.repetitions[i] == 0 ? 0 : 1;
      }
    }
    entries += count;
  }

  /** Copies values, and each one's string. */
  public void appendValues(ColumnBatch other, int fromValue, int toValue) {
    if (!shape.binary()) {
      System.arraycopy(other.values, fromValue, values, valueCount, toValue - fromValue);
      valueCount += toValue - fromValue;
      return;
    }
    for (int i = fromValue; i < toValue; i++) {
      addValue(
          other.heap.array, HeapSpan.offset(other.values[i]), HeapSpan.length(other.values[i]));
    }
  }
}
