package dev.windrow.services.health;

import dev.windrow.table.settings.Setting;
import java.util.List;

/** The thresholds of a table's health. */
public final class HealthSettings {
  public static final List<Setting<?>> ALL = List.of();

  private HealthSettings() {}
}
