package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.InstantTime;
import java.util.Locale;

/**
 * One thing that an instant did to a data file.
 *
 * @param path relative to the table
 * @param undone whether the instant was later rolled back, restored away or deleted
 */
public record TraceStep(
    InstantTime instant, String action, Verb event, String path, String detail, boolean undone) {
  public enum Verb {
    WRITTEN,
    SAVED,
    PLANNED,
    SUPERSEDED,
    REPLACED,
    DELETED;

    @com.fasterxml.jackson.annotation.JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
