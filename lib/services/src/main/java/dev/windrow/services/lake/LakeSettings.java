package dev.windrow.services.lake;

import dev.windrow.table.settings.Setting;
import java.util.List;

/** Where tables are found, and which of them are served. */
public final class LakeSettings {
  public static final List<Setting<?>> ALL = List.of();

  private LakeSettings() {}
}
