package dev.windrow.planner;

import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Values;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** When and what to compact, under Hudi's names and defaults where Hudi has them. */
public final class CompactionSettings {
  private static final String INLINE = "hoodie.compact.inline.";

  /** Hudi's triggers. */
  enum Strategy {
    NUM_COMMITS,
    NUM_COMMITS_AFTER_LAST_REQUEST,
    TIME_ELAPSED,
    NUM_AND_TIME,
    NUM_OR_TIME
  }

  static final Setting<Strategy> STRATEGY =
      Setting.text(
              INLINE + "trigger.strategy",
              "NUM_COMMITS",
              "When compaction is due: NUM_COMMITS, NUM_COMMITS_AFTER_LAST_REQUEST, TIME_ELAPSED,"
                  + " NUM_AND_TIME or NUM_OR_TIME.")
          .map(CompactionSettings::strategy);
  static final Setting<Integer> MAX_COMMITS =
      Setting.integer(
          INLINE + "max.delta.commits",
          "5",
          "Deltacommits since the last compaction at which the next is due.");
  static final Setting<Duration> MAX_TIME =
      Setting.integer(
              INLINE + "max.delta.seconds",
              "3600",
              "Seconds since the last compaction at which the next is due.")
          .map(Duration::ofSeconds);
  static final Setting<Optional<Long>> MAX_LOG_BYTES =
      Setting.bytes(
              "windrow.compaction.max.log.bytes",
              "",
              "Total size of the live log files at which compaction is due, whatever the trigger"
                  + " strategy.")
          .optional();
  static final Setting<Long> TARGET_IO =
      amount(
              "hoodie.compaction.target.io",
              "512000",
              "MiB that one compaction reads and writes, after which it takes no further slice.")
          .map(mebibytes -> Math.min(mebibytes, Long.MAX_VALUE >> 20) << 20);
  static final Setting<Long> MIN_LOG_BYTES =
      amount(
          "hoodie.compaction.logfile.size.threshold",
          "0",
          "Bytes of logs below which a slice is not compacted.");
  static final Setting<Long> MIN_LOG_FILES =
      amount(
          "hoodie.compaction.logfile.num.threshold",
          "0",
          "Log files below which a slice is not compacted.");
  static final Setting<Integer> MIN_BLOCKS =
      Setting.count(
          "hoodie.log.compaction.blocks.threshold",
          "5",
          "Live log blocks from which log compaction merges a slice's logs.");
  static final Setting<Boolean> RUNS_HUDI_PLANS =
      Setting.flag(
          "windrow.compaction.run.hudi.plans",
          "true",
          "Whether Windrow carries out the compactions and log compactions that Hudi scheduled.");

  public static final List<Setting<?>> ALL =
      List.of(
          STRATEGY,
          MAX_COMMITS,
          MAX_TIME,
          MAX_LOG_BYTES,
          TARGET_IO,
          MIN_LOG_BYTES,
          MIN_LOG_FILES,
          MIN_BLOCKS,
          RUNS_HUDI_PLANS);

  private CompactionSettings() {}

  private static Setting<Long> amount(String key, String defaultText, String help) {
    return Setting.text(key, defaultText, help)
        .map(
            text -> {
              if (!text.matches("\\d+") || new BigInteger(text).bitLength() >= Long.SIZE) {
                throw new IllegalArgumentException("a whole number from 0 to " + Long.MAX_VALUE);
              }
              return Long.parseLong(text);
            });
  }

  private static Strategy strategy(String text) {
    try {
      return Values.choice(Strategy.class, text);
    } catch (IllegalArgumentException unknown) {
      throw text.equalsIgnoreCase("NUM_IO_ERROR")
          ? new IllegalArgumentException(
              unknown.getMessage()
                  + ". Some guides list NUM_IO_ERROR, but Hudi has no such trigger",
              unknown)
          : unknown;
    }
  }
}
