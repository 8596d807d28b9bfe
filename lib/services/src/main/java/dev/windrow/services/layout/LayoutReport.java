package dev.windrow.services.layout;

import dev.windrow.client.filter.Workload;
import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.TableSupport;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How well a table's base files are clustered on a key. Making it changes nothing.
 *
 * @param averageDepth the mean over all rows, each within its own partition
 * @param partitions the deepest first. Only that one lists its files.
 * @param workload absent unless filters were given
 */
public record LayoutReport(
    String table,
    List<String> columns,
    Layout layout,
    double averageDepth,
    List<PartitionLayout> partitions,
    @Nullable KeyAdvice workload) {
  /**
   * Measures the chosen partitions, one after the other.
   *
   * @param fileBytes the size of the files that a clustering would write
   */
  public static LayoutReport of(
      Table table,
      Timeline timeline,
      Predicate<String> isChosen,
      RowOrder order,
      Optional<Workload> workload,
      long fileBytes) {
    TableSupport.requireReadable(table);
    TableSchema schema = TableSchema.current(table, timeline).forReading();
    FooterReads footers = new FooterReads(table, schema, order.columns());
    Optional<KeyAdvisor> advisor =
        workload.map(filters -> new KeyAdvisor(table, schema, filters, fileBytes));
    FileSystemView view = new FileSystemView(table, timeline);
    List<String> chosen = view.partitions().stream().filter(isChosen).toList();
    view.expect(chosen);
    List<PartitionLayout> partitions = new ArrayList<>();
    for (String partition : chosen) {
      List<FileSlice> slices = view.latestSlices(partition);
      keep(PartitionLayout.of(partition, slices, order, footers), partitions);
      advisor.ifPresent(keys -> keys.addPartition(slices));
    }
    partitions.sort(Comparator.comparingDouble(PartitionLayout::averageDepth).reversed());
    double rows = (double) Math.max(1, partitions.stream().mapToLong(PartitionLayout::rows).sum());
    return new LayoutReport(
        table.location(),
        order.columns(),
        order.isLinear() ? Layout.LINEAR : order.layout(),
        partitions.stream()
                .mapToDouble(partition -> partition.averageDepth() * (double) partition.rows())
                .sum()
            / rows,
        List.copyOf(partitions),
        advisor.map(KeyAdvisor::advice).orElse(null));
  }

  /** The deepest partition so far stays first in the list, with its files. */
  private static void keep(PartitionLayout next, List<PartitionLayout> partitions) {
    if (next.files() == 0) {
      return;
    }
    if (partitions.isEmpty()) {
      partitions.add(next);
    } else if (next.averageDepth() > partitions.get(0).averageDepth()) {
      partitions.add(partitions.set(0, next).withoutSpans());
    } else {
      partitions.add(next.withoutSpans());
    }
  }
}
