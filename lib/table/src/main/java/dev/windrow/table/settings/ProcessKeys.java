package dev.windrow.table.settings;

import java.util.regex.Pattern;

/** The keys that belong to a process rather than to a table. */
final class ProcessKeys {
  /** The part that both patterns have. */
  private static final String IN_BOTH =
      "(http|manager|audit)\\..+|(table|lake)\\.roots|hang\\.after|timeline\\.watch\\.list|health\\.(timeout|metered\\.tables)";

  private static final Pattern NOT_PER_TABLE =
      Pattern.compile(
          "windrow\\.(" + IN_BOTH + "|lake\\.(?!observe$|priority$).+|health\\.interval)");

  /** The keys of Kafka, ingestion and callbacks are only here, since a table may have its own. */
  private static final Pattern READ_AT_THE_START =
      Pattern.compile(
          "windrow\\.("
              + IN_BOTH
              + "|(kafka|topic|ingest)\\..+|broker\\.wait)|hoodie\\.write\\.commit\\.callback\\..+");

  private ProcessKeys() {}

  /** Whether a key has no effect under {@code windrow.table.NAME.}. */
  static boolean isNotPerTable(String key) {
    return NOT_PER_TABLE.matcher(key).matches();
  }

  /** Whether a change to a key waits for the next start. */
  static boolean isReadAtTheStart(String key) {
    return READ_AT_THE_START.matcher(key).matches();
  }
}
