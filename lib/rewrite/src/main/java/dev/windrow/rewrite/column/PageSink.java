package dev.windrow.rewrite.column;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.CompressionCodec;

/** Receives the rows of one column in order, as values or as finished pages. */
public interface PageSink {
  /** Adds rows to encode. The sink neither changes the batch nor keeps it. */
  void add(ColumnBatch batch);

  /** Whether a stored page with this codec and size should be appended, not encoded again. */
  boolean keeps(CompressionCodec codec, long rawBytes, long entries);

  /** Whether the sink must see every value, and so cannot take a page with statistics alone. */
  boolean needsValues();

  /** Whether it must see the values of the next so many rows, even if it needs no others. */
  default boolean changesNext(int rows) {
    return false;
  }

  /** Appends a page whose content is {@code values}. */
  void append(StoredPage page, ColumnBatch values);

  /** Appends a page of a column that is not repeated and holds no NaN. */
  void append(StoredPage page, Statistics<?> statistics);

  /** Adds each batch, and then reports its number of rows. */
  default Consumer<ColumnBatch> counting(LongConsumer onRows) {
    return batch -> {
      add(batch);
      onRows.accept(batch.rows);
    };
  }
}
