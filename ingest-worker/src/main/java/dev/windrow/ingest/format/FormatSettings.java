package dev.windrow.ingest.format;

import dev.windrow.table.settings.Setting;
import java.util.List;

/** How the records of a topic are decoded. */
public final class FormatSettings {
  public static final List<Setting<?>> ALL = List.of();

  private FormatSettings() {}
}
