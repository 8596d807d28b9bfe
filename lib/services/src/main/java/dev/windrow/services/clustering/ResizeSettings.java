package dev.windrow.services.clustering;

import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.settings.Setting;
import java.util.List;
import java.util.Optional;

/** When buckets are split and merged, under Hudi's names and defaults. */
public final class ResizeSettings {
  private static final String PREFIX = "hoodie.bucket.index.";

  static final Setting<Optional<Integer>> LEAST =
      BucketSettings.buckets(
          PREFIX + "min.num.buckets",
          "Consistent hashing: buckets are merged down to this many in a partition. By default the"
              + " first count.");
  static final Setting<Optional<Integer>> MOST =
      BucketSettings.buckets(
          PREFIX + "max.num.buckets",
          "Consistent hashing: buckets are split up to this many in a partition. By default the"
              + " first count.");
  static final Setting<Double> SPLIT =
      factor(
          "split.threshold",
          "2.0",
          "A bucket above this multiple of hoodie.parquet.max.file.size is split.");
  static final Setting<Double> MERGE =
      factor(
          "merge.threshold",
          "0.2",
          "Neighbouring buckets up to this multiple of hoodie.parquet.max.file.size are merged.");

  public static final List<Setting<?>> ALL = List.of(LEAST, MOST, SPLIT, MERGE);

  private ResizeSettings() {}

  private static Setting<Double> factor(String name, String defaultText, String help) {
    return Setting.text(PREFIX + name, defaultText, help)
        .requiring(
            text -> text.matches("\\d{1,9}(\\.\\d{1,12})?"), "a number such as " + defaultText)
        .map(Double::parseDouble);
  }
}
