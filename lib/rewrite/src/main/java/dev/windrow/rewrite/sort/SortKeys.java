package dev.windrow.rewrite.sort;

import dev.windrow.rewrite.column.BatchCursor;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnShape;

/** Makes one byte string for each row, such that rows order as their strings do, unsigned. */
public interface SortKeys {
  /** The shape of a batch of keys. */
  ColumnShape SHAPE = new ColumnShape(true, 0, 0);

  /**
   * Appends the key of the row at the cursors. No key may be a prefix of another.
   *
   * @param row a cursor for each sort column (none is repeated), which the caller advances
   */
  void appendKey(BatchCursor[] row, Bytes key);

  /** A file may end only between two keys that differ within this many bytes. */
  default int boundaryBytes() {
    return Integer.MAX_VALUE;
  }
}
