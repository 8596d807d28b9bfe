package dev.windrow.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestTable;
import dev.windrow.events.Topic;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.SourceClients;
import dev.windrow.ingest.format.RecordDecoder;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.zip.CRC32;

/** What a worker keeps from its start to its end, whichever partitions it has. */
final class IngestContext implements AutoCloseable {
  final IngestJob job;
  final Settings settings;
  final IngestMode mode;
  final IngestTable table;
  final String group;
  final SourceClients clients;
  final SourceTopic topic;
  final DeadLetterTopic deadLetters;
  final BadShare badShare;
  final IngestMeters meters;

  /** Refuses what cannot work, and connects to nothing yet. */
  IngestContext(IngestJob job, MeterRegistry registry) {
    Table table = job.open();
    this.job = job;
    this.settings = table.settings();
    this.mode = modeFor(table);
    this.table = new IngestTable(job.tables(), job.location(), job.services(), job.topic(), mode);
    // A worker that failed after joining would make the others rebalance twice.
    RecordDecoder.open(table, TableSchema.current(table, table.readTimeline()), mode);
    this.clients = new SourceClients(KafkaCluster.at(job.broker(), settings));
    this.group =
        settings.get(IngestSettings.GROUP).orElseGet(() -> clients.prefixed(groupOf(table)));
    String deadLetterTopic =
        settings
            .get(IngestSettings.DEAD_LETTER_TOPIC)
            .orElseGet(() -> clients.cluster().nameOf(Topic.DEAD_LETTERS) + "." + job.topic());
    if (deadLetterTopic.equals(job.topic()) || !IngestSettings.isTopicName(deadLetterTopic)) {
      throw new SettingException(
          "The bad records of %s cannot go to a topic named %s. Set %s to another."
              .formatted(job.topic(), deadLetterTopic, IngestSettings.DEAD_LETTER_TOPIC.key()));
    }
    this.deadLetters = new DeadLetterTopic(clients, deadLetterTopic, table.location());
    this.badShare = new BadShare(settings.get(IngestSettings.MAX_BAD_PERCENT));
    this.meters = new IngestMeters(registry, table.location(), job.topic());
    this.topic = new SourceTopic(clients, job.topic());
  }

  private static IngestMode modeFor(Table table) {
    boolean hasKey = !table.properties().keyFields().isEmpty();
    return table
        .settings()
        .get(IngestSettings.MODE)
        .orElse(hasKey ? IngestMode.UPSERT : IngestMode.APPEND);
  }

  /** Whether a fault that began at this time has lasted too long to be a passing one. */
  boolean isPastPatience(Instant since) {
    return Platform.system().isOlderThan(since, settings.get(TableSettings.LOCK_WAIT));
  }

  /** Tables of one name in different places must not share a topic's partitions. */
  private static String groupOf(Table table) {
    CRC32 place = new CRC32();
    place.update(table.location().getBytes(UTF_8));
    return "ingest.%s-%08x".formatted(table.properties().name(), place.getValue());
  }

  @Override
  public void close() {
    deadLetters.close();
    topic.close();
  }
}
