package dev.windrow.timeline.signing;

import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * What one table's events must show to be believed. It comes from the settings alone, since a
 * broker's administrator can write anything into the log.
 *
 * @param table as messages spell it
 * @param unsignedUntil unsigned history is accepted if it was sealed by then
 */
public record SignaturePolicy(String table, SigningKeys keys, Optional<Instant> unsignedUntil) {
  /** Signs nothing, and believes every event. */
  public static final SignaturePolicy NONE =
      new SignaturePolicy("", SigningKeys.NONE, Optional.empty());

  public static final Setting<Optional<Instant>> UNSIGNED_UNTIL =
      Setting.text(
              "windrow.audit.unsigned.until",
              "",
              "Accepts the unsigned start of a table's event log if signing had begun by this"
                  + " time, such as 2026-03-01T12:00:00Z. Empty reports every unsigned start.")
          .map(SignaturePolicy::parseTime)
          .optional();

  public static SignaturePolicy of(Settings settings, String table) {
    return new SignaturePolicy(table, SigningKeys.of(settings), settings.get(UNSIGNED_UNTIL));
  }

  public boolean hasKeys() {
    return !keys.all().isEmpty();
  }

  private static Instant parseTime(String text) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException malformed) {
      throw new IllegalArgumentException(
          "a time with its zone, such as 2026-03-01T12:00:00Z", malformed);
    }
  }
}
