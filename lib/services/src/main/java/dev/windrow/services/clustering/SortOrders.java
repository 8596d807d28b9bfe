package dev.windrow.services.clustering;

import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.Table;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;
import java.util.Optional;

/** Finds the order in which a table is meant to be. */
public final class SortOrders {
  private SortOrders() {}

  /** The order that the settings ask for, which may be none. */
  public static RowOrder configured(Settings settings) {
    return new RowOrder(
        settings.get(ClusteringSettings.SORT_COLUMNS), settings.get(ClusteringSettings.LAYOUT));
  }

  /**
   * The order of the newest clustering on the active timeline that sorted. Hudi's plans name no
   * layout.
   */
  public static Optional<RowOrder> ofLastSort(Table table, Timeline timeline) {
    return timeline.completedWrites().stream()
        .filter(timeline::isClustering)
        .flatMap(done -> timeline.clusteringPlan(done).stream())
        .filter(plan -> !plan.sortColumns().isEmpty())
        .reduce((earlier, later) -> later)
        .map(
            plan ->
                new RowOrder(
                    plan.sortColumns(),
                    plan.notes()
                        .map(notes -> SettingParsers.choice(Layout.class, notes.layout()))
                        .orElse(table.settings().get(ClusteringSettings.LAYOUT))));
  }
}
