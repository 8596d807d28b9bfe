package dev.windrow.events.lanes;

import dev.windrow.table.settings.Setting;
import java.time.Duration;
import java.util.List;

/** Which tables the services may touch, and how long they wait for one. */
public final class DispatcherSettings {
  public static final Setting<List<String>> ROOTS =
      Setting.list(
          "windrow.table.roots",
          "",
          "Folders or URIs under which the services' tables lie. A message that names another table"
              + " is refused. Empty means those of --table and --lake, or else the local"
              + " disks.");
  public static final Setting<Duration> HANG_AFTER =
      Setting.duration(
          "windrow.hang.after",
          "30s",
          "How long work on a table may stand still before it is reported and left behind.");

  public static final List<Setting<?>> ALL = List.of(ROOTS, HANG_AFTER);

  private DispatcherSettings() {}
}
