package dev.windrow.rewrite;

import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.range.RowPicker;
import dev.windrow.rewrite.range.SortSample;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Collects the {@link SortSample} of each output of a rewrite, while its row groups are encoded.
 */
final class SortSampler {
  private static final int ROWS_PER_FILE = 64;

  private final List<LeafColumn> columns;
  private final boolean isLinear;
  private final long stride;
  private final List<RowPicker> rowGroups = new ArrayList<>();

  SortSampler(RowOrder order, FileSchema schema, long rowsPerFile) {
    this.columns = order.leavesIn(schema);
    this.isLinear = order.isLinear();
    this.stride = Math.max(1, rowsPerFile / ROWS_PER_FILE);
  }

  /** Picks a row group's first row, the middle of each stride, and its last row. */
  RowPicker startRowGroup(RowRange range) {
    long offset = Math.floorMod(stride / 2 - range.from(), stride);
    LongStream middles =
        LongStream.iterate(offset, row -> row < range.count(), row -> row + stride);
    RowPicker picker =
        new RowPicker(
            columns,
            LongStream.concat(
                    LongStream.concat(LongStream.of(0), middles), LongStream.of(range.count() - 1))
                .toArray());
    rowGroups.add(picker);
    return picker;
  }

  /** Ends a file, and adds its sample to its footer's entries if it is sorted. */
  void drainTo(Map<String, String> footer, String fileName) {
    List<List<byte[][]>> picked = rowGroups.stream().map(RowPicker::rows).toList();
    rowGroups.clear();
    if (columns.isEmpty()) {
      return;
    }
    byte[][] first = picked.get(0).get(0);
    List<byte[][]> end = picked.get(picked.size() - 1);
    List<byte[][]> middles =
        picked.stream().flatMap(rows -> rows.subList(1, rows.size() - 1).stream()).toList();
    SortSample sample =
        new SortSample(
            isLinear,
            first,
            end.get(end.size() - 1),
            middles.isEmpty() ? List.<byte[][]>of(first) : middles);
    footer.put(SortSample.FOOTER_KEY, sample.toFooterEntry(fileName, columns));
  }
}
