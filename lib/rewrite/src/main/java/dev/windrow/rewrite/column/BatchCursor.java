package dev.windrow.rewrite.column;

/** Walks the entries of a batch and their values together. */
public final class BatchCursor {
  private final ColumnBatch batch;
  private int entry;
  private int value;

  public BatchCursor(ColumnBatch batch) {
    this.batch = batch;
  }

  public void moveToRow(int row) {
    entry = batch.entryAfterRows(0, row);
    value = batch.valuesBetween(0, entry);
  }

  public boolean hasEntry() {
    return entry < batch.entries;
  }

  /** The repetition level of the next entry, or 0 at the end. */
  public int repetition() {
    return batch.shape.isRepeated() && hasEntry() ? batch.repetitions[entry] : 0;
  }

  public int definition() {
    return batch.definitions[entry];
  }

  public boolean hasValue() {
    return definition() == batch.shape.maxDefinition();
  }

  public long value() {
    return batch.values[value];
  }

  public byte[] heap() {
    return batch.heap.array;
  }

  public void advance() {
    if (hasValue()) {
      value++;
    }
    entry++;
  }

  /** Copies the next row, with its strings, and moves past it. */
  public void copyRowTo(ColumnBatch target) {
    do {
      target.addEntry(repetition(), definition());
      if (hasValue()) {
        long next = batch.values[value++];
        if (batch.shape.binary()) {
          target.addValue(heap(), Span.offset(next), Span.length(next));
        } else {
          target.addValue(next);
        }
      }
      entry++;
    } while (repetition() != 0);
  }
}
