package dev.windrow.table.timeline;

import java.util.Locale;

/** How far an instant has come, in order. */
public enum State {
  REQUESTED,
  INFLIGHT,
  COMPLETED;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
