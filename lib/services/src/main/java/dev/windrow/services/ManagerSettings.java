package dev.windrow.services;

import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import java.util.List;
import java.util.Optional;

/**
 * The settings of Hudi's table service manager protocol: Windrow's port, and the writer's own,
 * which say what it hands over. Its requests do not: it sends them for services that it runs too.
 */
public final class ManagerSettings {
  public static final Setting<Optional<Integer>> PORT =
      Setting.integer(
              "windrow.manager.port",
              "",
              "Port for Hudi's table service manager protocol, which has no authentication."
                  + " Hudi's default is 9091. Empty opens none.")
          .requiring(port -> port <= 65_535, "a port up to 65535")
          .optional();
  public static final Setting<String> HOST =
      Setting.text(
          "windrow.manager.host", "127.0.0.1", "Address that the manager's port is bound to.");
  private static final Setting<Boolean> ENABLED =
      Setting.flag(
          "hoodie.table.service.manager.enabled",
          "false",
          "Whether the table's Hudi writers hand plans to a table service manager.");
  private static final Setting<List<String>> ACTIONS =
      Setting.list(
          "hoodie.table.service.manager.actions",
          "",
          "What those writers hand over: any of compaction, clustering or replacecommit, and clean."
              + " Windrow leaves their other compactions and clusterings to them.");

  private static final Setting<Boolean> CLUSTERING_PLANS =
      Setting.flag(
          "hoodie.clustering.schedule.inline",
          "false",
          "Whether those writers only schedule clusterings, even if they do not list them.");

  public static final List<Setting<?>> ALL =
      List.of(PORT, HOST, ENABLED, ACTIONS, CLUSTERING_PLANS);

  private ManagerSettings() {}

  /** Whether the settings say that writers schedule this service and do not run it. */
  public static boolean isHandedOver(TableService service, Settings settings) {
    List<String> actions = settings.get(ENABLED) ? settings.get(ACTIONS) : List.of();
    return switch (service) {
      case COMPACT ->
          actions.contains("compaction") || settings.get(InlineSettings.COMPACTION_PLANS);
      case CLUSTER ->
          actions.contains("clustering")
              || actions.contains("replacecommit")
              || settings.get(CLUSTERING_PLANS);
      case CLEAN -> actions.contains("clean");
      case LOG_COMPACT, ARCHIVE, EXPIRE -> false;
    };
  }

  /** Whether the settings say that writers use a manager, but run this service themselves. */
  public static boolean isKeptByWriters(TableService service, Settings settings) {
    return settings.get(ENABLED) && !isHandedOver(service, settings);
  }

  /**
   * Whether writers may be using the manager, and nothing says who runs this service. A writer
   * sends no request at all unless it hands over compaction.
   */
  public static boolean isInDoubt(TableService service, Settings settings) {
    return service != TableService.COMPACT
        && settings.get(PORT).isPresent()
        && !settings.get(ENABLED)
        && !isHandedOver(service, settings);
  }
}
