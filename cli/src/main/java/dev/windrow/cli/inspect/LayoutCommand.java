package dev.windrow.cli.inspect;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.client.filter.Workload;
import dev.windrow.client.input.SmallTextFile;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.services.clustering.ClusteringSettings;
import dev.windrow.services.clustering.SortOrders;
import dev.windrow.services.layout.LayoutReport;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.timeline.Timeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "layout",
    description =
        "Show how well a table's files are clustered, and which sort key suits its queries.")
public final class LayoutCommand extends ReportCommand {
  @Option(
      names = "--columns",
      paramLabel = "A,B",
      description =
          "The key to measure. By default the table's sort columns, those of its last sort, or its"
              + " record key.")
  @Nullable String columns;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      description = "How the columns combine: linear, z-order or hilbert.")
  @Nullable String layout;

  @Option(
      names = "--workload",
      paramLabel = "FILE",
      description = "SQL filters or queries: one on each line, or each ending in a semicolon.")
  @Nullable Path workload;

  @Option(
      names = "--partition",
      paramLabel = "PATH",
      description = "Only the partitions at or below this path. May be repeated.")
  List<String> partitions = new ArrayList<>();

  @Override
  protected Map<String, String> flagSettings() {
    Map<String, String> settings = new HashMap<>();
    Optional.ofNullable(columns)
        .ifPresent(given -> settings.put(ClusteringSettings.SORT_COLUMNS.key(), given));
    Optional.ofNullable(layout)
        .ifPresent(given -> settings.put(ClusteringSettings.LAYOUT.key(), given));
    return settings;
  }

  @Override
  protected int run(Table table) {
    Timeline timeline = table.readTimeline();
    Optional<Workload> filters =
        Optional.ofNullable(workload)
            .map(
                file ->
                    Workload.parse(
                        file.toString(),
                        SmallTextFile.read(file, Workload.MAX_BYTES, table.settings()),
                        FileSchema.of(TableSchema.current(table, timeline).avro())));
    LayoutReport report =
        LayoutReport.of(
            table,
            timeline,
            ReadPlan.partitionFilter(table, partitions),
            orderOf(table, timeline),
            filters,
            table.settings().get(ClusteringSettings.TARGET_FILE_BYTES));
    return report(report, new LayoutText(out())::print);
  }

  /** The columns of the last sort keep its layout, unless another is named. */
  private RowOrder orderOf(Table table, Timeline timeline) {
    RowOrder configured = SortOrders.configured(table.settings());
    Optional<RowOrder> last =
        SortOrders.ofLastSort(table, timeline)
            .filter(
                order -> !configured.isSorted() || order.columns().equals(configured.columns()));
    List<String> key =
        configured.isSorted()
            ? configured.columns()
            : last.map(RowOrder::columns).orElse(table.properties().keyFields());
    if (key.isEmpty()) {
      throw misuse(
          "The table has neither sort columns nor a record key. Name the columns to measure with"
              + " --columns.");
    }
    boolean isLayoutNamed = table.settings().given(ClusteringSettings.LAYOUT.key()).isPresent();
    return new RowOrder(
        key, isLayoutNamed ? configured.layout() : last.orElse(configured).layout());
  }
}
