package dev.windrow.services.layout;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Some rows of one file.
 *
 * @param fileRows how many rows they stand for
 */
public record RowSample(long fileRows, List<byte[][]> rows) {
  /**
   * Draws from several files in proportion to their rows, evenly along an order, and in that order.
   */
  static List<byte[][]> pool(List<RowSample> files, int count, Comparator<byte[][]> order) {
    List<Map.Entry<byte[][], Double>> weighted =
        files.stream()
            .flatMap(
                file ->
                    file.rows.stream()
                        .map(row -> Map.entry(row, (double) file.fileRows / file.rows.size())))
            .sorted(Map.Entry.comparingByKey(order))
            .toList();
    double stride = weighted.stream().mapToDouble(Map.Entry::getValue).sum() / count;
    List<byte[][]> pooled = new ArrayList<>(count);
    double passed = 0;
    for (Map.Entry<byte[][], Double> row : weighted) {
      passed += row.getValue();
      while (pooled.size() < count && (pooled.size() + 0.5) * stride < passed) {
        pooled.add(row.getKey());
      }
    }
    return pooled;
  }
}
