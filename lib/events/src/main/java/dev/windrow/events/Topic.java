package dev.windrow.events;

import java.util.Locale;

/** Windrow's topics. */
public enum Topic {
  TIMELINE,
  PLANS,
  TASKS,
  RESULTS,
  DEAD_LETTERS;

  public String nameUnder(String prefix) {
    return prefix + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
