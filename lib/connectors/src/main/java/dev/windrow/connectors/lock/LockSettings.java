package dev.windrow.connectors.lock;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;

/** Reads the settings that locate a lock. */
public final class LockSettings {
  private LockSettings() {}

  /** Refuses the table if the setting is empty. The kind completes the words "its ... lock". */
  public static String required(Table table, String kind, Setting<String> setting) {
    String value = table.settings().get(setting);
    if (value.isEmpty()) {
      throw new WindrowException(
          "Windrow cannot serve %s: its %s lock needs %s. Give it the value that the writers have."
              .formatted(table.location(), kind, setting.key()));
    }
    return value;
  }
}
