package dev.windrow.services.lake;

import dev.windrow.table.settings.PathPattern;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Where tables are found, which of them are served, and in what order. */
public final class LakeSettings {
  public static final Setting<List<String>> ROOTS =
      Setting.list(
          "windrow.lake.roots",
          "",
          "Folders or URIs under which tables are found, as --lake gives them.");
  public static final Setting<List<PathPattern>> INCLUDE =
      patterns(
          "windrow.lake.include",
          "Patterns of the paths below a root in which to take tables. Empty means all.");
  public static final Setting<List<PathPattern>> EXCLUDE =
      patterns(
          "windrow.lake.exclude",
          "Patterns of the paths below a root that are neither searched nor taken.");
  public static final Setting<Boolean> OBSERVE =
      Setting.flag(
          "windrow.lake.observe",
          "false",
          "Whether the services only report on a table, and write nothing to it.");
  private static final Setting<Optional<Duration>> SCAN_INTERVAL =
      Setting.duration(
              "windrow.lake.scan.interval",
              "",
              "Time between searches for new and dropped tables. Empty means 10m on S3, and 30s"
                  + " elsewhere.")
          .optional();
  static final Setting<Integer> PRIORITY =
      Setting.count(
          "windrow.lake.priority",
          "1",
          "Multiplies a table's need when plans wait for their turn.");
  static final Setting<Duration> AGEING =
      Setting.duration(
          "windrow.lake.ageing", "2m", "Time in which the need of a waiting plan doubles.");
  static final Setting<Integer> MAX_PLANS =
      Setting.count(
          "windrow.lake.max.plans",
          "16",
          "Most plans that one planner has the executors work on at once.");
  static final Setting<Long> MAX_BYTES =
      Setting.bytes("windrow.lake.max.bytes", "128GiB", "Most input bytes in those plans.");

  public static final List<Setting<?>> ALL =
      List.of(
          ROOTS, INCLUDE, EXCLUDE, OBSERVE, SCAN_INTERVAL, PRIORITY, AGEING, MAX_PLANS, MAX_BYTES);

  private LakeSettings() {}

  public static Duration scanInterval(Settings settings, Storage root) {
    return settings
        .get(SCAN_INTERVAL)
        .orElse(
            root.supports(Capability.COSTLY_REQUESTS)
                ? Duration.ofMinutes(10)
                : Duration.ofSeconds(30));
  }

  private static Setting<List<PathPattern>> patterns(String key, String help) {
    return Setting.list(key, "", help).map(texts -> texts.stream().map(PathPattern::new).toList());
  }
}
