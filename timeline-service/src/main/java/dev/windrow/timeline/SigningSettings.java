package dev.windrow.timeline;

import dev.windrow.table.settings.Setting;
import java.util.List;

/** The keys that sign the event log. */
public final class SigningSettings {
  public static final List<Setting<?>> ALL = List.of();

  private SigningSettings() {}
}
