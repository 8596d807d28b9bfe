package dev.windrow.rewrite.column;

import java.util.function.Consumer;

/** Rows in a fixed order that are read one column at a time. Threads may read different columns. */
public interface RowSource {
  long rows();

  /**
   * Streams a range of one column. A column's ranges must be asked for in order and without gaps.
   *
   * @param sink must neither change a batch nor keep it
   */
  void read(int column, RowRange range, Consumer<ColumnBatch> sink);

  /** The estimated compressed size of a range, over all columns. */
  double storedBytes(RowRange range);

  /** The best row to start a new file at: {@code wanted}, or a row of the range around it. */
  default long cutNear(long wanted, RowRange allowed) {
    return wanted;
  }
}
