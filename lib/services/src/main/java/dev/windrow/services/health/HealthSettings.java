package dev.windrow.services.health;

import dev.windrow.client.read.CommittedFiles;
import dev.windrow.table.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The thresholds of a table's health, and how often it is checked. */
public final class HealthSettings {
  static final Setting<Integer> SMALL_FILES =
      Setting.count(
          "windrow.health.small.files",
          "50",
          "A table has a warning once merging its small files would remove this many.");
  static final Setting<Integer> SLICE_LOGS =
      Setting.count(
          "windrow.health.slice.log.files",
          "20",
          "A table has a warning once one of its slices has this many log files.");
  static final Setting<Long> LOG_BYTES =
      Setting.bytes(
          "windrow.health.log.bytes",
          "10GiB",
          "A table has a warning once its live log files have this size.");
  static final Setting<Integer> DEPTH =
      Setting.count(
          "windrow.health.depth",
          "8",
          "A table with sort columns has a warning while its average depth is above both this and"
              + " windrow.clustering.max.depth.");
  static final Setting<Duration> PLAN_AGE =
      Setting.duration(
          "windrow.health.plan.age", "30m", "A plan that has been pending for this long is stuck.");
  static final Setting<Duration> UNSERVED =
      Setting.duration(
          "windrow.health.unserved",
          "6h",
          "A table has a warning once a plan has been due for this long, and none was made.");
  static final Setting<Duration> INGEST_DELAY =
      Setting.duration(
          "windrow.health.ingest.delay",
          "15m",
          "An ingested table has a warning once its unread records have waited, or will take, this"
              + " long.");
  static final Setting<Optional<Integer>> FOOTERS =
      Setting.integer(
              "windrow.health.footers",
              "",
              "Most footers that one check reads to find damage, newest first. Empty means 0 on S3,"
                  + " and 2000 elsewhere.")
          .optional();
  public static final Setting<Duration> TIMEOUT =
      Setting.duration(
          "windrow.health.timeout",
          "2m",
          "A table whose check takes longer than this is reported as not answering.");
  public static final Setting<Optional<Duration>> INTERVAL =
      Setting.duration(
              "windrow.health.interval",
              "",
              "Time between a service's checks of a table that has not changed. Empty means 1h on"
                  + " S3, and elsewhere 0.1s for each watched table, but at least 20s.")
          .optional();
  public static final Setting<Integer> METERED_TABLES =
      Setting.integer(
          "windrow.health.metered.tables",
          "200",
          "Most tables that have health meters of their own. The worst keep theirs.");

  public static final List<Setting<?>> ALL =
      List.of(
          SMALL_FILES,
          SLICE_LOGS,
          LOG_BYTES,
          DEPTH,
          PLAN_AGE,
          UNSERVED,
          INGEST_DELAY,
          FOOTERS,
          TIMEOUT,
          INTERVAL,
          METERED_TABLES,
          CommittedFiles.ALLOWS_MISSING);

  private HealthSettings() {}
}
