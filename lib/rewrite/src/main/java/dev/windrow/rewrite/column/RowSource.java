package dev.windrow.rewrite.column;

import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Rows in a fixed order that are read one column at a time. Threads may read different columns. */
public interface RowSource {
  long rows();

  /**
   * Streams a range of one column. A column's ranges must be asked for in order and without gaps.
   * The sink must neither change a batch nor keep it.
   */
  void read(int column, RowRange range, Consumer<ColumnBatch> sink);

  /**
   * Like {@link #read}, but hands over stored pages where it can.
   *
   * @param onRows receives the number of rows that each step has moved
   */
  default void transfer(int column, RowRange range, PageSink sink, LongConsumer onRows) {
    read(column, range, sink.counting(onRows));
  }

  /** Says that no column will be read before this row any more, which may free memory. */
  default void releaseBefore(long row) {}

  /** The estimated compressed size of a range, over all columns. */
  double storedBytes(RowRange range);

  /**
   * Returns the row nearest to {@code wanted}, and not before {@code earliest}, at which the sort
   * key changes or the rows end. Unsorted rows can be split anywhere.
   */
  default long boundaryNear(long wanted, long earliest) {
    return wanted;
  }
}
