package dev.windrow.table.settings;

import java.util.regex.Pattern;

/** Keys that make sense only together, so that a source replaces them as a whole. */
enum SettingFamily {
  RETENTION("hoodie\\.clean(er)?\\.(policy|(commits|hours|fileversions)\\.retained)"),
  ARCHIVAL("hoodie\\.keep\\.(min|max)\\.commits"),
  /** A list of partitions would otherwise override a pattern from a later source. */
  PARTITIONS("hoodie\\.clustering\\.plan\\.strategy\\.partition\\.(selected|regex\\.pattern)"),
  /**
   * Only another provider replaces the lock. A lone key or path refines it, since dropping the
   * provider would leave the table with a lock that no writer takes.
   */
  LOCK(
      "hoodie\\.write\\.lock\\.(provider|filesystem\\.path|zookeeper\\.(base_path|lock_key)"
          + "|dynamodb\\.partition_key|hivemetastore\\.(database|table))");

  static final String LOCK_PROVIDER = "hoodie.write.lock.provider";

  private final Pattern keys;

  SettingFamily(String keys) {
    this.keys = Pattern.compile(keys);
  }

  /** The key as Hudi 1 spells it. */
  static String currentSpelling(String key) {
    if (key.startsWith("hoodie.cleaner.") && RETENTION.has(key)) {
      return key.replace(".cleaner.", ".clean.");
    }
    return key.equals("hoodie.clean.max.commits") ? "hoodie.clean.trigger.max.commits" : key;
  }

  boolean has(String key) {
    return keys.matcher(key).matches();
  }

  boolean isSetBy(SettingSource source) {
    return source.texts().keySet().stream().anyMatch(this::has);
  }

  /** Whether this source drops the family's earlier values, given their lock provider, if any. */
  boolean isReplacedBy(SettingSource source, String provider) {
    return this == LOCK
        ? !provider.isEmpty()
            && !source.texts().getOrDefault(LOCK_PROVIDER, provider).strip().equals(provider)
        : isSetBy(source);
  }
}
