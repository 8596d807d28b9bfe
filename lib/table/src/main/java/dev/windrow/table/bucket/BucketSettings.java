package dev.windrow.table.bucket;

import dev.windrow.table.settings.Setting;
import java.util.List;
import java.util.Optional;

/** The bucket settings of a table's writers, none of which the table records. */
public final class BucketSettings {
  private static final int MOST_BUCKETS = 99_999_999;

  public static final Setting<Optional<Integer>> COUNT =
      buckets(
          "hoodie.bucket.index.num.buckets",
          "Buckets in each partition, or in its first hash ring. A write to a bucket table needs"
              + " it.");

  public static final Setting<List<String>> HASH_FIELDS =
      Setting.list(
          "hoodie.bucket.index.hash.field",
          "",
          "The key columns that choose a row's bucket. By default all.");

  static final Setting<List<BucketCounts.Rule>> RULES =
      Setting.text(
              "hoodie.bucket.index.partition.expressions",
              "",
              "Bucket counts for some partitions, as PATTERN,COUNT;PATTERN,COUNT. Rules that the"
                  + " table has stored come first.")
          .map(BucketCounts::parseRules);

  /** Which of Hudi's two bucket indexes a table has. */
  public enum Engine {
    SIMPLE,
    CONSISTENT_HASHING
  }

  public static final Setting<Engine> ENGINE =
      Setting.choice(
          "hoodie.index.bucket.engine",
          Engine.class,
          "SIMPLE",
          "SIMPLE or CONSISTENT_HASHING, for a bucket table that has no rows yet.");

  public static final List<Setting<?>> ALL = List.of(COUNT, HASH_FIELDS, RULES, ENGINE);

  private BucketSettings() {}

  /** An optional number of buckets, which has to fit the eight digits of a file id. */
  public static Setting<Optional<Integer>> buckets(String key, String help) {
    return Setting.count(key, "", help)
        .requiring(count -> count <= MOST_BUCKETS, "at most " + MOST_BUCKETS)
        .optional();
  }
}
