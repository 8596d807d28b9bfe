package dev.windrow.services.health;

import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.TableIdentity;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.TableLocks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Why the services only observe a table.
 *
 * @param reason ends the sentence "The table is only observed, because"
 * @param switchOn the lines of a settings file that have it served, once its writers take that lock
 */
public record Observation(String reason, List<String> switchOn) {
  /** Empty for a table that is served. */
  static Optional<Observation> of(Table table) {
    ServingMode mode = ServingMode.of(table);
    if (!mode.isObserved()) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>();
    if (table.settings().get(TableSettings.LOCK_PROVIDER).isEmpty()) {
      defaultLock(table)
          .ifPresent(lock -> lines.add(line(table, TableSettings.LOCK_PROVIDER, lock)));
    }
    if (mode == ServingMode.OBSERVED_BY_REQUEST) {
      lines.add(
          table.settings().isPinned(LakeSettings.OBSERVE.key())
              ? "# Start the service again without --observe, which no setting overrides."
              : line(table, LakeSettings.OBSERVE, "false"));
    }
    return Optional.of(new Observation(mode.reason(), List.copyOf(lines)));
  }

  private static Optional<String> defaultLock(Table table) {
    try {
      return Optional.ofNullable(
          TableLocks.writerSettings(table).get(TableSettings.LOCK_PROVIDER.key()));
    } catch (SettingException wrong) {
      return Optional.empty(); // That has a finding of its own, and must be mended first.
    }
  }

  /** Names the table by its path, because other tables may have its name. */
  private static String line(Table table, Setting<?> setting, String value) {
    String path =
        "/" + TableIdentity.pathOf(table.location()).replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
    String key = "windrow.table.%s.%s".formatted(path, setting.key());
    return key.replaceAll("[\\\\ :=]", "\\\\$0") + "=" + value;
  }
}
