package dev.windrow.client.replace;

import dev.windrow.table.Table;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.SettingProblem;
import dev.windrow.table.settings.Settings;
import java.util.List;
import java.util.stream.Stream;

/** Hudi's settings for the time to live of partitions, and Windrow's limit on one run. */
public final class ExpirySettings {
  /** Hudi's strategies, which differ in when a partition's age begins. */
  public enum Strategy {
    KEEP_BY_TIME("KeepByTimeStrategy"),
    KEEP_BY_CREATION_TIME("KeepByCreationTimeStrategy");

    private final String className;

    Strategy(String simpleName) {
      this.className = "org.apache.hudi.table.action.ttl.strategy." + simpleName;
    }
  }

  public static final Setting<Integer> DAYS =
      Setting.integer(
              "hoodie.partition.ttl.strategy.days.retain",
              "-1",
              "The age in days at which expire drops a partition. 0 or less means never.")
          .orWhen("-\\d+", 0);

  private static final Setting<Strategy> STRATEGY =
      Setting.choice(
          "hoodie.partition.ttl.management.strategy.type",
          Strategy.class,
          "KEEP_BY_TIME",
          "Whether a partition's age counts from its last write (KEEP_BY_TIME) or from its first"
              + " (KEEP_BY_CREATION_TIME).");

  private static final Setting<String> STRATEGY_CLASS =
      Setting.text(
          "hoodie.partition.ttl.strategy.class",
          "",
          "Hudi's class of one of those two strategies. It overrides the type, and expire refuses"
              + " any other class.");

  static final Setting<List<String>> SELECTED =
      Setting.list(
          "hoodie.partition.ttl.strategy.partition.selected",
          "",
          "The paths of the only partitions that may expire. Empty means all.");

  static final Setting<Integer> MAX_PARTITIONS =
      Setting.integer(
          "hoodie.partition.ttl.strategy.max.delete.partitions",
          "1000",
          "The most partitions that one run of expire drops.");

  static final Setting<Integer> MAX_PERCENT =
      Setting.integer(
              "windrow.expire.max.percent",
              "50",
              "If the expired partitions hold more than this share of a table's bytes, expire drops"
                  + " none unless it is forced.")
          .requiring(percent -> percent <= 100, "a number from 0 to 100");

  public static final List<Setting<?>> ALL =
      List.of(DAYS, STRATEGY, STRATEGY_CLASS, SELECTED, MAX_PARTITIONS, MAX_PERCENT);

  private ExpirySettings() {}

  /** Whether the table has partitions, and an age at which they expire. */
  public static boolean applyTo(Table table) {
    return table.settings().get(DAYS) > 0 && !table.properties().partitionFields().isEmpty();
  }

  /** Throws if the settings leave a doubt about what may be dropped. */
  public static Strategy strategyOf(Table table) {
    Settings settings = table.settings();
    for (SettingProblem problem : settings.problems()) {
      if (problem.stops() != SettingProblem.Stops.NOTHING) {
        throw new SettingException(problem.text());
      }
    }
    String name = settings.get(STRATEGY_CLASS);
    return name.isEmpty()
        ? settings.get(STRATEGY)
        : Stream.of(Strategy.values())
            .filter(strategy -> strategy.className.equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    RefusalException.cannot(
                        "expire partitions of",
                        table.location(),
                        "a strategy of its own (%s=%s)".formatted(STRATEGY_CLASS.key(), name),
                        RefusalException.LEAVE_TO_HUDI));
  }
}
