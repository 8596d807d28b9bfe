package dev.windrow.table.settings;

import dev.windrow.table.WindrowException;

/** A setting that is unknown, malformed or at odds with another. */
public final class SettingException extends WindrowException {
  public SettingException(String message) {
    super(message);
  }
}
