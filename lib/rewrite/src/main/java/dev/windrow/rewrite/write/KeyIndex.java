package dev.windrow.rewrite.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.ConstantColumn;
import java.util.List;
import java.util.Map;

/** What Hudi's bloom index reads from a footer: the filter, and the range of the record keys. */
public final class KeyIndex {
  private final KeyBloomFilter filter;
  private final StringBounds range = new StringBounds(StringBounds.Order.UTF_16);

  KeyIndex(BloomOptions options) {
    this.filter = new KeyBloomFilter(options);
  }

  /** An index for so many keys, which will come from the indexes of other files. */
  public static KeyIndex forJoining(BloomOptions options, long keys) {
    KeyIndex index = new KeyIndex(options);
    index.filter.growTo(keys);
    return index;
  }

  /**
   * Adds the keys of another file, whose filter's rows go to one row after the other. Thread-safe.
   */
  public synchronized void join(
      String minKey, String maxKey, List<long[]> filterRows, int firstRow) {
    for (String end : List.of(minKey, maxKey)) {
      range.include(ConstantColumn.of(new ColumnShape(true, 0, 0), end).toBatch(1), 0, 1);
    }
    for (int row = 0; row < filterRows.size(); row++) {
      filter.join(firstRow + row, filterRows.get(row));
    }
  }

  void add(ColumnBatch keys) {
    range.include(keys, 0, keys.valueCount);
    for (int i = 0; i < keys.valueCount; i++) {
      filter.add(keys.heap.array, keys.values[i]);
    }
  }

  long footerBytes() {
    return filter.footerBytes();
  }

  void addTo(Map<String, String> footer) {
    filter.addTo(footer);
    if (!range.isEmpty()) {
      footer.put("hoodie_min_record_key", new String(range.min(), UTF_8));
      footer.put("hoodie_max_record_key", new String(range.max(), UTF_8));
    }
  }
}
