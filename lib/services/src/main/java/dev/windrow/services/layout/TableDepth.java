package dev.windrow.services.layout;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.LruCache;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The average depth of a table, as {@link LayoutReport} gives it, within a limit on footers read.
 */
public final class TableDepth {
  /** The last measure of each partition, so that only those which have changed are read again. */
  private static final LruCache<String, Measure> MEASURED = new LruCache<>(50_000);

  private record Measure(int inputsHash, long rows, double depth) {}

  private TableDepth() {}

  /**
   * Measures the partitions that have changed, while the limit lasts. Any other counts with its
   * last measure, if it has one. The result is empty if no partition has.
   */
  public static OptionalDouble of(
      Table table, Timeline timeline, List<FileSlice> slices, RowOrder order, int mostFooters) {
    FooterReads footers =
        new FooterReads(table, TableSchema.current(table, timeline).forReading(), order.columns());
    Map<String, List<FileSlice>> partitions =
        slices.stream()
            .collect(
                groupingBy(slice -> slice.group().partition(), TreeMap::new, Collectors.toList()));
    int footersLeft = mostFooters;
    double rows = 0;
    double weighted = 0;
    for (Map.Entry<String, List<FileSlice>> partition : partitions.entrySet()) {
      List<FileSlice> own = partition.getValue();
      String location = table.storage().locationOf(partition.getKey());
      int inputsHash = Objects.hash(own.stream().map(FileSlice::baseFile).toList(), order);
      Measure measure = MEASURED.get(location).orElse(null);
      if ((measure == null || measure.inputsHash() != inputsHash) && own.size() <= footersLeft) {
        footersLeft -= own.size();
        PartitionLayout layout = PartitionLayout.of(partition.getKey(), own, order, footers);
        measure = new Measure(inputsHash, layout.rows(), layout.averageDepth());
        MEASURED.put(location, measure);
      }
      if (measure != null) {
        rows += (double) measure.rows();
        weighted += measure.depth() * (double) measure.rows();
      }
    }
    return rows == 0 ? OptionalDouble.empty() : OptionalDouble.of(weighted / rows);
  }
}
