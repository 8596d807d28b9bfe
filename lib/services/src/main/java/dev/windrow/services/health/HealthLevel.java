package dev.windrow.services.health;

import java.util.Locale;

/** How much a table needs an operator, from least to most. */
public enum HealthLevel {
  OK,
  /** Readers are slowed, or work is held up. */
  WARNING,
  /** Rows cannot be read, or a service cannot work, until this is mended. */
  PROBLEM;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
