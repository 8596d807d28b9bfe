package dev.windrow.ingest;

import dev.windrow.table.Platform;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** A worker's meters. All start at zero, so that an alert sees the first increase. */
final class IngestMeters {
  final Counter records;
  final Counter deadLetters;
  final Counter ignored;
  final Counter skipped;
  final Counter committed;
  final Counter refused;
  final Counter failed;

  /** The offsets that the table holds for this worker's partitions. */
  volatile Map<Integer, OffsetAndMetadata> stored = Map.of();

  /** The topic when it was last looked at. */
  volatile @Nullable TopicState topic;

  /** The Kafka timestamp of the oldest record that has been read and is not committed. */
  volatile @Nullable Instant oldestUncommitted;

  IngestMeters(MeterRegistry meters, String table, String topicName) {
    Tags tags = Tags.of("table", table, "topic", topicName);
    records = meters.counter("windrow.ingest.records", tags);
    deadLetters = meters.counter("windrow.ingest.dead.letters", tags);
    ignored = meters.counter("windrow.ingest.ignored", tags);
    skipped = meters.counter("windrow.ingest.skipped", tags);
    committed = meters.counter("windrow.ingest.commits", tags.and("result", "committed"));
    refused = meters.counter("windrow.ingest.commits", tags.and("result", "refused"));
    failed = meters.counter("windrow.ingest.commits", tags.and("result", "failed"));
    Gauge.builder("windrow.ingest.lag", this::lag).tags(tags).register(meters);
    Gauge.builder("windrow.ingest.delay", this::delaySeconds)
        .baseUnit("seconds")
        .tags(tags)
        .register(meters);
  }

  long lag() {
    TopicState state = topic;
    return state == null ? 0 : state.lagOf(stored);
  }

  private double delaySeconds() {
    Instant oldest = oldestUncommitted;
    return oldest == null
        ? 0
        : Math.max(0, Duration.between(oldest, Platform.system().now()).toMillis()) / 1e3;
  }
}
