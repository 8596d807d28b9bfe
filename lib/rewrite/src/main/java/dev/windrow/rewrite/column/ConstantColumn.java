package dev.windrow.rewrite.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.Consumer;

/** One value, or one null, for every row of a top-level column. */
public final class ConstantColumn {
  private static final int BATCH_ROWS = 8192;

  private final ColumnShape shape;
  private final int definition;
  private final long value;
  private final byte[] string;

  private ConstantColumn(ColumnShape shape, int definition, long value, byte[] string) {
    this.shape = shape;
    this.definition = definition;
    this.value = value;
    this.string = string;
  }

  /** The column must lie in a nullable top-level field. */
  public static ConstantColumn ofNull(ColumnShape shape) {
    return new ConstantColumn(shape, 0, 0, new byte[0]);
  }

  public static ConstantColumn of(ColumnShape shape, long number) {
    return new ConstantColumn(shape, shape.maxDefinition(), number, new byte[0]);
  }

  public static ConstantColumn of(ColumnShape shape, byte[] string) {
    return new ConstantColumn(shape, shape.maxDefinition(), HeapSpan.of(0, string.length), string);
  }

  public static ConstantColumn of(ColumnShape shape, String text) {
    return of(shape, text.getBytes(UTF_8));
  }

  public ColumnBatch toBatch(int rows) {
    ColumnBatch column = new ColumnBatch(shape);
    repeat(rows, column::append);
    return column;
  }

  public void repeat(long rows, Consumer<ColumnBatch> sink) {
    ColumnBatch batch = new ColumnBatch(shape);
    batch.reserve(Math.min(rows, BATCH_ROWS));
    batch.heap.add(string, 0, string.length);
    Arrays.fill(batch.definitions, (byte) definition);
    Arrays.fill(batch.values, value);
    batch.ids = new DictionaryIds(this, 1, new int[batch.values.length]);
    for (long left = rows; left > 0; left -= batch.rows) {
      batch.rows = (int) Math.min(left, BATCH_ROWS);
      batch.entries = batch.rows;
      batch.valueCount = definition == shape.maxDefinition() ? batch.rows : 0;
      sink.accept(batch);
    }
  }
}
