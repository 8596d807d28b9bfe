package dev.windrow.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The tables that are soaked, and where their services run. */
enum SoakSetup {
  INLINE("copy-on-write, inline"),
  MERGE_ON_READ("merge-on-read, inline"),
  KAFKA("copy-on-write, through Kafka"),
  KAFKA_MERGE_ON_READ("merge-on-read, through Kafka"),
  METADATA_TABLE("metadata table, inline"),
  VERSION_SIX("version 6, inline");

  final String label;

  SoakSetup(String label) {
    this.label = label;
  }

  boolean usesKafka() {
    return this == KAFKA || this == KAFKA_MERGE_ON_READ;
  }

  /** Triggers and retention keep their defaults. */
  Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    // The default filter of 430 KB would be most of each small file, and flatter the ratio of
    // bytes.
    settings.put("hoodie.index.bloom.num_entries", "500");
    // One process has one clock.
    settings.put("hoodie.time.generator.max_expected_clock_skew_ms", "1");
    settings.put("hoodie.parquet.small.file.limit", "0");
    if (usesKafka()) {
      settings.put("windrow.services", "cluster,compact,clean,archive");
      settings.put("windrow.timeline.poll.interval", "100ms");
      settings.put("hoodie.write.num.retries.on.conflict.failures", "10");
    } else {
      Stream.of("clustering.inline", "compact.inline", "clean.automatic", "archive.automatic")
          .forEach(key -> settings.put("hoodie." + key, "true"));
    }
    if (this == MERGE_ON_READ || this == KAFKA_MERGE_ON_READ) {
      settings.put("hoodie.datasource.write.table.type", "MERGE_ON_READ");
    }
    if (this == VERSION_SIX) {
      settings.put("hoodie.write.table.version", "6");
    }
    return settings;
  }
}
