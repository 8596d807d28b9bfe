package dev.windrow.services.clustering;

import dev.windrow.rewrite.Layout;
import dev.windrow.services.TableService;
import dev.windrow.table.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The planner's settings, under Hudi's names and defaults where Hudi has them. */
public final class ClusteringSettings {
  private static final String STRATEGY = "hoodie.clustering.plan.strategy.";

  static final Setting<Integer> MAX_COMMITS =
      Setting.integer(
          "hoodie.clustering.async.max.commits",
          "4",
          "Completed commits since the last clustering at which the services plan the next.");
  static final Setting<Optional<TimeWindow>> WINDOW =
      Setting.text(
              "windrow.clustering.window",
              "",
              "Time of day in which the services start plans, such as 22:00-06:00 Europe/Berlin.")
          .map(TimeWindow::parse)
          .optional();
  static final Setting<Optional<Duration>> SETTLE_TIME =
      Setting.duration(
              "windrow.clustering.settle.time",
              "",
              "The services leave out files written within this time. It grows by itself while"
                  + " groups are lost to updates.")
          .optional();
  static final Setting<Boolean> RUNS_HUDI_PLANS =
      Setting.flag(
          "windrow.clustering.run.hudi.plans",
          "true",
          "Whether Windrow carries out the clustering plans that Hudi scheduled.");

  public static final Setting<Long> SMALL_FILE_LIMIT =
      Setting.bytes(
          STRATEGY + "small.file.limit", "300MiB", "Base files below this size are clustered.");
  public static final Setting<Integer> SIZE_RATIO =
      Setting.integer(
              "windrow.clustering.size.ratio.percent",
              "125",
              "A small file is merged only while it is at most this share of the smaller ones"
                  + " together. 0 merges all, as windrow cluster always does.")
          .requiring(percent -> percent == 0 || percent >= 100, "0, or at least 100");

  public static final Setting<Long> TARGET_FILE_BYTES =
      Setting.bytes(STRATEGY + "target.file.max.bytes", "1GiB", "Largest size of a new file.");
  static final Setting<Long> MAX_GROUP_BYTES =
      Setting.bytes(STRATEGY + "max.bytes.per.group", "2GiB", "Most input bytes in one task.");
  static final Setting<Integer> MAX_GROUPS =
      Setting.count(STRATEGY + "max.num.groups", "30", "Most groups in one plan.");
  static final Setting<Boolean> SINGLE_GROUPS =
      Setting.flag(
          STRATEGY + "single.group.clustering.enabled",
          "true",
          "Whether a lone file is rewritten to sort it.");
  public static final Setting<List<String>> SORT_COLUMNS =
      Setting.list(STRATEGY + "sort.columns", "", "Columns to sort each group by, ascending.");
  public static final Setting<Layout> LAYOUT =
      Setting.choice(
          "hoodie.layout.optimize.strategy",
          Layout.class,
          "LINEAR",
          "How sort columns combine: LINEAR, ZORDER or HILBERT.");
  public static final Setting<Double> MAX_DEPTH =
      Setting.text(
              "windrow.clustering.max.depth",
              "2.5",
              "With sort columns, files of any size are merged while a value lies in more files"
                  + " than this, on average. 1 keeps the full order, as windrow cluster --full"
                  + " does, and 0 never looks.")
          .requiring(
              text -> text.matches("0|[1-9]\\d{0,5}(\\.\\d{1,12})?"),
              "0, or a number from 1 up, such as 2.5")
          .map(Double::parseDouble);

  static final Setting<List<String>> SELECTED =
      Setting.list(STRATEGY + "partition.selected", "", "The only partitions to cluster.");
  static final Setting<Optional<Pattern>> REGEX =
      Setting.text(
              STRATEGY + "partition.regex.pattern",
              "",
              "What a partition's whole path must match, unless partitions are selected.")
          .map(ClusteringSettings::pattern)
          .optional();
  static final Setting<PartitionFilter.Mode> FILTER_MODE =
      Setting.choice(
          "hoodie.clustering.plan.partition.filter.mode",
          PartitionFilter.Mode.class,
          "NONE",
          "NONE, RECENT_DAYS, SELECTED_PARTITIONS or DAY_ROLLING.");
  static final Setting<Integer> LOOKBACK =
      Setting.text(
              STRATEGY + "daybased.lookback.partitions",
              "2",
              "RECENT_DAYS: how many partitions to take. 0 or less takes all.")
          .requiring(text -> text.matches("-?\\d{1,9}"), "a whole number")
          .map(Integer::parseInt);
  static final Setting<Integer> SKIP_LATEST =
      Setting.integer(
          STRATEGY + "daybased.skipfromlatest.partitions",
          "0",
          "RECENT_DAYS: how many of the last partitions to leave alone.");
  static final Setting<Optional<String>> BEGIN =
      Setting.text(STRATEGY + "cluster.begin.partition", "", "SELECTED_PARTITIONS: the first path.")
          .optional();
  static final Setting<Optional<String>> END =
      Setting.text(STRATEGY + "cluster.end.partition", "", "SELECTED_PARTITIONS: the last path.")
          .optional();
  static final Setting<String> PLAN_STRATEGY =
      Setting.text(
          "windrow.clustering.plan.strategy",
          LargestFirst.NAME,
          "Name of the PlanStrategy that groups a partition's files.");
  public static final Setting<String> EXECUTION_STRATEGY =
      Setting.text(
          "windrow.clustering.execution.strategy",
          "columnar",
          "Name of the ExecutionStrategy that new plans ask for.");

  public static final List<Setting<?>> ALL =
      List.of(
          TableService.SETTING,
          MAX_COMMITS,
          WINDOW,
          SETTLE_TIME,
          RUNS_HUDI_PLANS,
          SMALL_FILE_LIMIT,
          SIZE_RATIO,
          TARGET_FILE_BYTES,
          MAX_GROUP_BYTES,
          MAX_GROUPS,
          SINGLE_GROUPS,
          SORT_COLUMNS,
          LAYOUT,
          MAX_DEPTH,
          SELECTED,
          REGEX,
          FILTER_MODE,
          LOOKBACK,
          SKIP_LATEST,
          BEGIN,
          END,
          PLAN_STRATEGY,
          EXECUTION_STRATEGY);

  private ClusteringSettings() {}

  private static Pattern pattern(String text) {
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException malformed) {
      throw new IllegalArgumentException(
          "a regular expression (" + malformed.getDescription() + ")", malformed);
    }
  }
}
