package dev.windrow.table.settings;

import java.util.regex.Pattern;

/** The keys that belong to a process rather than to a table. */
final class ProcessKeys {
  private static final String FIXED =
      "(http|manager|audit)\\..+|(table|lake)\\.roots|hang\\.after|timeline\\.watch\\.list|health\\.(timeout|metered\\.tables)";
  private static final Pattern NOT_PER_TABLE =
      Pattern.compile(
          "windrow\\.(" + FIXED + "|lake\\.(?!observe$|priority$).+|health\\.interval)");

  /** A writer reads those of Kafka, ingestion and callbacks from its table's settings. */
  private static final Pattern READ_AT_THE_START =
      Pattern.compile(
          "windrow\\.("
              + FIXED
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
