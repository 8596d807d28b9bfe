package dev.windrow.services.compaction;

import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** What to compact, under Hudi's names and defaults where Hudi has them. */
public final class CompactionSettings {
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

  public static final Setting<List<String>> SORT_COLUMNS =
      Setting.list(
          "windrow.compaction.sort.columns",
          "",
          "Columns to sort each compacted file by, ascending. The file group keeps its id, so this"
              + " sorts buckets too.");

  public static final List<Setting<?>> ALL =
      List.of(
          MAX_LOG_BYTES,
          TARGET_IO,
          MIN_LOG_BYTES,
          MIN_LOG_FILES,
          MIN_BLOCKS,
          RUNS_HUDI_PLANS,
          SORT_COLUMNS);

  private CompactionSettings() {}

  static RowOrder orderIn(Settings settings) {
    return new RowOrder(settings.get(SORT_COLUMNS), Layout.LINEAR);
  }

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
}
