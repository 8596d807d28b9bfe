package dev.windrow.services;

import dev.windrow.table.TableOperation;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.settings.Settings;
import java.util.List;

/** What {@code windrow.services} can name. */
public enum TableService {
  CLUSTER,
  COMPACT,
  LOG_COMPACT,
  CLEAN,
  ARCHIVE,
  EXPIRE;
  public static final Setting<List<TableService>> SETTING =
      Setting.list(
              "windrow.services",
              "cluster,compact",
              "What the services do for a table: any of cluster, compact, log-compact, clean,"
                  + " archive and expire. Empty only publishes events.")
          .map(
              names ->
                  names.stream()
                      .map(name -> SettingParsers.choice(TableService.class, name))
                      .toList());

  public boolean isOn(Settings settings) {
    return settings.get(SETTING).contains(this);
  }

  public TableOperation operation() {
    return TableOperation.valueOf(name());
  }
}
