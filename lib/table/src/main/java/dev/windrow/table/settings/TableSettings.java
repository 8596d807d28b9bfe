package dev.windrow.table.settings;

import dev.windrow.table.storage.Storages;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** The settings that govern how any table is reached and changed. */
public final class TableSettings {
  /** Keys with this prefix go to Hadoop's file systems, without it. */
  public static final String HADOOP_PREFIX = Storages.HADOOP_PREFIX;

  public static final Setting<String> LOCK_PROVIDER =
      Setting.text(
          "hoodie.write.lock.provider",
          "",
          "The lock that the table's writers take. Empty means the storage-based lock on S3, and"
              + " the file-system lock elsewhere.");
  public static final Setting<String> LOCK_PATH =
      Setting.text(
          "hoodie.write.lock.filesystem.path",
          "",
          "Folder of the file-system lock. Empty means the table's .hoodie.");
  public static final Setting<Duration> LOCK_EXPIRY =
      Setting.integer(
              "hoodie.write.lock.filesystem.expire",
              "0",
              "Minutes after which a Hudi writer's lock file counts as abandoned. 0 means never.")
          .map(Duration::ofMinutes);
  public static final Setting<String> WRITER_PATH =
      Setting.text(
          "hoodie.base.path",
          "",
          "The table's path, which says whose the settings beside it are. With an implicit"
              + " lock, spell it as the writers do.");
  public static final Setting<Duration> LOCK_WAIT =
      Setting.integer(
              "hoodie.write.lock.wait_time_ms",
              "60000",
              "How long a command waits for the table lock. Services come back later instead.")
          .map(Duration::ofMillis);
  public static final Setting<Duration> LEASE =
      Setting.duration(
          "windrow.lease",
          "20s",
          "How long a Windrow process may be silent before others take over its lock or its task.");
  public static final Setting<Duration> STALLED_AFTER =
      Setting.duration(
          "windrow.write.stalled.after",
          "30m",
          "How long a pending write may show no sign of life before plans stop waiting for it.");
  public static final Setting<Optional<Duration>> REQUEST_LAG =
      Setting.duration(
              "windrow.write.request.lag",
              "",
              "Longest time from a writer's taking its instant time to its requested file. Empty"
                  + " means twice the longest among the recent writes, and at most 10s.")
          .optional();
  public static final Setting<Duration> CLOCK_SKEW =
      Setting.integer(
              "hoodie.time.generator.max_expected_clock_skew_ms",
              "200",
              "Pause after taking an instant time on table versions 8 and 9.")
          .map(Duration::ofMillis);
  public static final Setting<ZoneId> WRITER_ZONE =
      Setting.text(
              "windrow.timeline.zone",
              "",
              "Time zone of the writers of a table whose timeline is LOCAL. Empty means the JVM's.")
          .map(TableSettings::zone);

  public static final List<Setting<?>> ALL =
      List.of(WRITER_PATH, LOCK_WAIT, LEASE, STALLED_AFTER, REQUEST_LAG, CLOCK_SKEW, WRITER_ZONE);

  private TableSettings() {}

  private static ZoneId zone(String text) {
    try {
      return text.isEmpty() ? ZoneId.systemDefault() : ZoneId.of(text);
    } catch (DateTimeException unknown) {
      throw new IllegalArgumentException("a time zone such as Europe/Berlin or UTC", unknown);
    }
  }
}
