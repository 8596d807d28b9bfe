package dev.windrow.services.lake;

import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import java.util.List;

/**
 * Whether the services may change a table. Hudi's default writer takes no lock, so finding a table
 * is no licence to change it: its settings must name the lock that its writers share.
 */
public enum ServingMode {
  SERVED(""),
  OBSERVED_BY_REQUEST("--observe or windrow.lake.observe is given"),
  OBSERVED_WITHOUT_LOCK("its settings name no hoodie.write.lock.provider"),
  EXCLUDED("the include and exclude patterns leave it out");

  private final String reason;

  ServingMode(String reason) {
    this.reason = reason;
  }

  /**
   * Decides from the settings alone. A command changes the table that it is given. A service whose
   * changed file no longer names a table's lock does not fall back to a lock that no writer takes.
   */
  public static ServingMode of(Table table) {
    Settings settings = table.settings();
    if (!settings.areOfService()) {
      return SERVED;
    }
    if (settings.get(LakeSettings.OBSERVE)) {
      return OBSERVED_BY_REQUEST;
    }
    boolean lacksLock = settings.get(TableSettings.LOCK_PROVIDER).isEmpty();
    if (lacksLock && settings.hasHadLockProvider(table.location())) {
      return OBSERVED_WITHOUT_LOCK;
    }
    PathFilter filter = PathFilter.of(table.tables().settings().latest());
    List<String> paths = lacksLock || !filter.takesAll() ? pathsInLakes(table) : List.of();
    if (paths.isEmpty() || settings.hasStartedWith(table.location())) {
      return SERVED;
    }
    if (paths.stream().noneMatch(filter::takes)) {
      return EXCLUDED;
    }
    return lacksLock ? OBSERVED_WITHOUT_LOCK : SERVED;
  }

  public boolean isObserved() {
    return this != SERVED;
  }

  /** Ends the sentence "The table is only observed, because". It is empty for a served table. */
  public String reason() {
    return reason;
  }

  private static List<String> pathsInLakes(Table table) {
    Tables tables = table.tables();
    return tables.settings().get(LakeSettings.ROOTS).stream()
        .map(tables::canonical)
        .filter(root -> TableFinder.contains(root, table.location()))
        .map(root -> TableFinder.pathIn(root, table.location()))
        .toList();
  }
}
