package dev.windrow.services.health;

import dev.windrow.services.TableService;
import dev.windrow.services.health.Doctor.Finding;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableIdentity;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.TableLocks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a table's Hudi writers must set, and what is unsafe in a writer's file that was loaded. */
final class WriterAdvice {
  private static final String MODE = "hoodie.write.concurrency.mode";
  private static final String OPTIMISTIC = "optimistic_concurrency_control";
  private static final String UPDATE_STRATEGY = "hoodie.clustering.updates.strategy";
  private static final String CONFLICT_STRATEGY = "hoodie.write.lock.conflict.resolution.strategy";

  /** A writer's setting that does harm if its value contains this word. */
  private record Hazard(String key, String word, String harm) {}

  private static final String TAKES_PLANS =
      "the writer rolls back Windrow's running plans and runs them itself";
  private static final String NO_CONFLICT_CHECK =
      "the writer checks no conflicts, and an update can be lost";
  private static final String FAILS_ON_PLANS =
      "the writer fails when it updates a file of a pending plan";
  private static final List<Hazard> HAZARDS =
      List.of(
          new Hazard(MODE, "single_writer", NO_CONFLICT_CHECK),
          new Hazard("hoodie.clustering.inline", "true", TAKES_PLANS),
          new Hazard("hoodie.clustering.async.enabled", "true", TAKES_PLANS),
          new Hazard(UPDATE_STRATEGY, "rejectupdate", FAILS_ON_PLANS),
          new Hazard(
              UPDATE_STRATEGY,
              "duplicateupdate",
              "a resize that is rolled back during a write can leave its rows in the table twice"),
          new Hazard(CONFLICT_STRATEGY, "simpleconcurrent", FAILS_ON_PLANS),
          new Hazard(
              "hoodie.clustering.rollback.pending.replacecommit.on.conflict",
              "true",
              "one update rolls back a whole plan"));
  private static final List<Hazard> COMPACTION_HAZARDS =
      List.of(
          new Hazard("hoodie.compact.inline", "true", TAKES_PLANS),
          new Hazard("hoodie.datasource.compaction.async.enable", "true", TAKES_PLANS));

  private WriterAdvice() {}

  static Map<String, String> settings(Table table) {
    Map<String, String> settings = new LinkedHashMap<>();
    Optional<BucketIndex> simpleBuckets = simpleBuckets(table, table.readTimeline());
    settings.put(
        MODE,
        simpleBuckets.filter(BucketIndex::isNonBlocking).isPresent()
            ? "non_blocking_concurrency_control"
            : OPTIMISTIC);
    settings.put(
        table.version().usesShortCleanerKeys()
            ? "hoodie.clean.failed.writes.policy"
            : "hoodie.cleaner.policy.failed.writes",
        "LAZY");
    settings.putAll(TableLocks.writerSettings(table));
    settings.putAll(owner(table, settings));
    if (simpleBuckets.isPresent()) {
      // Only this strategy keeps two writers from giving one bucket two file groups.
      settings.put(
          CONFLICT_STRATEGY,
          "org.apache.hudi.client.transaction.BucketIndexConcurrentFileWritesConflictResolutionStrategy");
    } else {
      settings.put(
          CONFLICT_STRATEGY,
          "org.apache.hudi.client.transaction.PreferWriterConflictResolutionStrategy");
      settings.put(
          UPDATE_STRATEGY,
          "org.apache.hudi.client.clustering.update.strategy.SparkAllowUpdateStrategy");
    }
    settings.put("hoodie.clustering.inline", "false");
    settings.put("hoodie.clustering.async.enabled", "false");
    if (isCompactedByWindrow(table)) {
      // Spark's batch writes turn inline compaction on unless they are told not to.
      settings.put("hoodie.compact.inline", "false");
      settings.put("hoodie.datasource.compaction.async.enable", "false");
    }
    return settings;
  }

  /** Adds the table's name beside a lock of its own, so that a saved copy fits no other table. */
  private static Map<String, String> owner(Table table, Map<String, String> advice) {
    Map<String, String> names = new LinkedHashMap<>();
    if (TableIdentity.LOCK_NAMES.stream().anyMatch(advice::containsKey)
        || !advice.getOrDefault(TableSettings.LOCK_PATH.key(), "/.hoodie").endsWith("/.hoodie")) {
      for (String key : List.of("hoodie.database.name", "hoodie.table.name")) {
        table.properties().get(key).ifPresent(name -> names.put(key, name));
      }
    }
    return names;
  }

  static List<Finding> judge(Table table, Timeline timeline) {
    List<Finding> findings = new ArrayList<>(List.of(judgeLock(table)));
    List<Hazard> hazards = new ArrayList<>(HAZARDS);
    Optional<BucketIndex> simpleBuckets = simpleBuckets(table, timeline);
    if (simpleBuckets.filter(BucketIndex::isNonBlocking).isEmpty()) {
      hazards.add(new Hazard(MODE, "non_blocking", NO_CONFLICT_CHECK));
      simpleBuckets.ifPresent(
          index ->
              hazards.add(
                  new Hazard(
                      CONFLICT_STRATEGY,
                      "preferwriter",
                      "two writers can give one bucket two file groups")));
    }
    if (isCompactedByWindrow(table)) {
      hazards.addAll(COMPACTION_HAZARDS);
    }
    for (Hazard hazard : hazards) {
      String value = table.settings().given(hazard.key()).orElse("");
      if (value.toLowerCase(Locale.ROOT).contains(hazard.word())) {
        String text = "With %s=%s, %s.".formatted(hazard.key(), value.strip(), hazard.harm());
        findings.add(new Finding(HealthLevel.WARNING, "writers", text));
      }
    }
    return findings;
  }

  private static Finding judgeLock(Table table) {
    Map<String, String> lock = TableLocks.writerSettings(table);
    String provider =
        lock.getOrDefault(TableSettings.LOCK_PROVIDER.key(), "").replaceFirst(".*\\.", "");
    if (!TableLocks.isShared(table)) {
      return new Finding(
          HealthLevel.WARNING,
          "lock",
          "%s names no lock between processes. Windrow takes the %s, which Hudi by default does not."
              .formatted(TableSettings.LOCK_PROVIDER.key(), provider));
    }
    return lock.containsKey(TableSettings.LOCK_PATH.key())
        ? new Finding(
            HealthLevel.WARNING,
            "lock",
            provider + ", which Hudi can delete while another holds it. ZooKeeper's lock is safer.")
        : new Finding(HealthLevel.OK, "lock", provider);
  }

  private static Optional<BucketIndex> simpleBuckets(Table table, Timeline timeline) {
    return BucketIndex.of(table, timeline).filter(index -> !index.hasRings());
  }

  private static boolean isCompactedByWindrow(Table table) {
    return table.properties().isMergeOnRead() && TableService.COMPACT.isOn(table.settings());
  }
}
