package dev.windrow.rewrite.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.HeapSpan;
import java.util.Arrays;

/** A batch of one column that knows where each of its rows starts. */
public final class IndexedColumn {
  private final ColumnBatch column;

  // Each array is empty if it would map every row to its own number.
  private final int[] firstEntries;
  private final int[] firstValues;

  public IndexedColumn(ColumnBatch column) {
    this.column = column;
    boolean isDense = !column.shape.isRepeated() && column.valueCount == column.rows;
    this.firstEntries = new int[column.shape.isRepeated() ? column.rows + 1 : 0];
    this.firstValues = new int[isDense ? 0 : column.rows + 1];
    if (isDense) {
      return;
    }
    int present = column.shape.maxDefinition();
    boolean isRepeated = column.shape.isRepeated();
    for (int entry = 0, row = 0, values = 0; entry < column.entries; entry++) {
      row += isRepeated && column.repetitions[entry] != 0 ? 0 : 1;
      values += column.definitions[entry] == present ? 1 : 0;
      firstValues[row] = values;
      if (isRepeated) {
        firstEntries[row] = entry + 1;
      }
    }
  }

  public boolean hasValue(int row) {
    return firstValue(row + 1) > firstValue(row);
  }

  /** The first value of a row that has one. */
  public long value(int row) {
    return column.values[firstValue(row)];
  }

  public byte[] heap() {
    return column.heap.array;
  }

  /** The first value of a row in a string column, or the empty string for a null. */
  public String text(int row) {
    return hasValue(row)
        ? new String(heap(), HeapSpan.offset(value(row)), HeapSpan.length(value(row)), UTF_8)
        : "";
  }

  /** The chosen rows, in the given order. Their strings are not copied. */
  public ColumnBatch select(int[] rows) {
    ColumnBatch chosen = new ColumnBatch(column.shape, column.heap);
    chosen.reserve(rows.length);
    if (firstValues.length == 0) {
      Arrays.fill(chosen.definitions, 0, rows.length, (byte) column.shape.maxDefinition());
      for (int i = 0; i < rows.length; i++) {
        chosen.values[i] = column.values[rows[i]];
      }
      chosen.rows = rows.length;
      chosen.entries = rows.length;
      chosen.valueCount = rows.length;
      return chosen;
    }
    for (int row : rows) {
      for (int entry = firstEntry(row); entry < firstEntry(row + 1); entry++) {
        chosen.addEntry(repetition(entry), column.definitions[entry]);
      }
      for (int value = firstValues[row]; value < firstValues[row + 1]; value++) {
        chosen.addValue(column.values[value]);
      }
    }
    return chosen;
  }

  /** Appends a range of rows, with their strings. */
  void copyRows(int from, int to, ColumnBatch target) {
    target.appendLevels(column, firstEntry(from), firstEntry(to));
    target.appendValues(column, firstValue(from), firstValue(to));
  }

  /** Appends a range of rows to a batch whose heap starts with a copy of this one's. */
  void copySpans(int from, int to, ColumnBatch target) {
    target.appendLevels(column, firstEntry(from), firstEntry(to));
    int count = firstValue(to) - firstValue(from);
    System.arraycopy(column.values, firstValue(from), target.values, target.valueCount, count);
    target.valueCount += count;
  }

  /** Whether a row has the levels and values of a row in another batch of the same column. */
  boolean hasSameRow(int row, IndexedColumn other, int otherRow) {
    int entries = firstEntry(row + 1) - firstEntry(row);
    if (entries != other.firstEntry(otherRow + 1) - other.firstEntry(otherRow)) {
      return false;
    }
    for (int i = 0, entry = firstEntry(row), otherEntry = other.firstEntry(otherRow);
        i < entries;
        i++) {
      if (column.definitions[entry + i] != other.column.definitions[otherEntry + i]
          || repetition(entry + i) != other.repetition(otherEntry + i)) {
        return false;
      }
    }
    for (int value = firstValue(row), otherValue = other.firstValue(otherRow);
        value < firstValue(row + 1);
        value++, otherValue++) {
      long one = column.values[value];
      long two = other.column.values[otherValue];
      if (column.shape.binary()
          ? HeapSpan.compareUnsigned(heap(), one, other.heap(), two) != 0
          : one != two) {
        return false;
      }
    }
    return true;
  }

  /** Appends a row in the form that {@link #unpack} reads. The form is not for durable storage. */
  void pack(int row, Bytes target) {
    if (column.shape.isRepeated()) {
      target.addInt(firstEntry(row + 1) - firstEntry(row));
    }
    int next = firstValue(row);
    for (int entry = firstEntry(row); entry < firstEntry(row + 1); entry++) {
      if (column.shape.isRepeated()) {
        target.add(repetition(entry));
      }
      target.add(column.definitions[entry]);
      if (column.definitions[entry] == column.shape.maxDefinition()) {
        long value = column.values[next++];
        if (column.shape.binary()) {
          target.addInt(HeapSpan.length(value));
          target.add(heap(), HeapSpan.offset(value), HeapSpan.length(value));
        } else {
          Bytes.putLong(target.reserve(Long.BYTES), target.size, value);
          target.size += Long.BYTES;
        }
      }
    }
  }

  /** Adds a packed row to a batch, and returns where the row ends. */
  static int unpack(byte[] packed, int start, ColumnBatch target) {
    boolean isRepeated = target.shape.isRepeated();
    int at = isRepeated ? start + Integer.BYTES : start;
    for (int left = isRepeated ? Bytes.getInt(packed, start) : 1; left > 0; left--) {
      int repetition = isRepeated ? packed[at++] : 0;
      int definition = packed[at++];
      target.addEntry(repetition, definition);
      if (definition != target.shape.maxDefinition()) {
        continue;
      }
      if (target.shape.binary()) {
        int length = Bytes.getInt(packed, at);
        target.addValue(packed, at + Integer.BYTES, length);
        at += Integer.BYTES + length;
      } else {
        target.addValue(Bytes.getLong(packed, at));
        at += Long.BYTES;
      }
    }
    return at;
  }

  /** Where a packed row ends. */
  static int endOfPacked(byte[] packed, int start, ColumnShape shape) {
    boolean isRepeated = shape.isRepeated();
    int at = isRepeated ? start + Integer.BYTES : start;
    for (int left = isRepeated ? Bytes.getInt(packed, start) : 1; left > 0; left--) {
      at += isRepeated ? 2 : 1;
      if (packed[at - 1] == shape.maxDefinition()) {
        at += shape.binary() ? Integer.BYTES + Bytes.getInt(packed, at) : Long.BYTES;
      }
    }
    return at;
  }

  private int repetition(int entry) {
    return column.shape.isRepeated() ? column.repetitions[entry] : 0;
  }

  private int firstEntry(int row) {
    return firstEntries.length == 0 ? row : firstEntries[row];
  }

  private int firstValue(int row) {
    return firstValues.length == 0 ? row : firstValues[row];
  }
}
