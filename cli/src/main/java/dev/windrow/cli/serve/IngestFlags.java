package dev.windrow.cli.serve;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.embedded.InlineServices;
import dev.windrow.ingest.IngestJob;
import dev.windrow.ingest.IngestSettings;
import dev.windrow.ingest.format.FormatSettings;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Setting;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how a topic is ingested. */
final class IngestFlags {

  @Option(
      names = "--format",
      paramLabel = "json|avro|debezium",
      description = "The format of its records. JSON is the default.")
  @Nullable String format;

  @Option(
      names = "--schema",
      paramLabel = "FILE.avsc",
      description = "The schema of plain Avro records.")
  @Nullable String schema;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry, for Avro in the Confluent wire format.")
  @Nullable String registry;

  @Option(
      names = "--op",
      paramLabel = "append|upsert|global-upsert",
      description = "By default a table with a key is upserted, and one without is appended to.")
  @Nullable String operation;

  @Option(
      names = "--create",
      description = "If the table is missing, make it like the topic's records.")
  boolean creates;

  @Option(
      names = "--start",
      paramLabel = "earliest|latest|TIME",
      description = "Where a table that holds no position begins. The default is earliest.")
  @Nullable String start;

  @Option(
      names = "--dead-letter-topic",
      paramLabel = "TOPIC",
      description = "Where bad records go. The default is windrow.dead-letters.TOPIC.")
  @Nullable String deadLetterTopic;

  @Option(
      names = "--accept-loss",
      paramLabel = "LOSS",
      description = "Go on past the loss that stopped ingestion, as its message names it.")
  @Nullable String acceptedLoss;

  /** The settings that these flags stand for, on top of those of the command's other flags. */
  Map<String, String> settings(Map<String, String> others) {
    Map<String, String> settings = new HashMap<>(others);
    put(settings, FormatSettings.FORMAT, format);
    put(settings, FormatSettings.SCHEMA_FILE, schema);
    put(settings, FormatSettings.REGISTRY_URL, registry);
    put(settings, IngestSettings.MODE, operation);
    put(settings, IngestSettings.START, start);
    put(settings, IngestSettings.DEAD_LETTER_TOPIC, deadLetterTopic);
    put(settings, IngestSettings.ACCEPTED_LOSSES, acceptedLoss);
    return settings;
  }

  private static void put(Map<String, String> settings, Setting<?> setting, @Nullable String text) {
    if (text != null) {
      settings.put(setting.key(), text);
    }
  }

  /** Whether any of these flags was given. */
  boolean isGiven() {
    return creates || !settings(Map.of()).isEmpty();
  }

  static void checkTopic(BaseCommand command, String topic) {
    if (!IngestSettings.isTopicName(topic)) {
      throw command.misuse(
          "--topic takes one topic, whose name has only letters, digits, '.', '_' and '-'.");
    }
  }

  /** Describes the work, and creates the table if that was asked for. */
  IngestJob prepare(
      Tables tables, String location, String topic, String broker, boolean untilIdle) {
    IngestJob job =
        new IngestJob(
            tables, tables.canonical(location), topic, broker, untilIdle, new InlineServices());
    if (creates) {
      job.createTableIfMissing();
    }
    return job;
  }
}
