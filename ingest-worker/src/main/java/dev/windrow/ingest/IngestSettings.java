package dev.windrow.ingest;

import dev.windrow.client.write.IngestMode;
import dev.windrow.table.settings.Setting;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Where a topic is read from, when its records are committed, and what is done about bad ones. */
public final class IngestSettings {
  private static final String TOPIC_NAME = "[\\w.-]{1,249}";

  public static final Setting<Integer> COMMIT_ROWS =
      Setting.count(
          "windrow.ingest.commit.rows", "1000000", "Records at which an ingest worker commits.");
  public static final Setting<Duration> COMMIT_INTERVAL =
      Setting.duration(
          "windrow.ingest.commit.interval",
          "1m",
          "Longest time for which ingested rows wait for their commit.");
  public static final Setting<Optional<IngestMode>> MODE =
      Setting.choice(
              "windrow.ingest.operation",
              IngestMode.class,
              "",
              "What a record does: append, upsert or global-upsert. By default a table with a key"
                  + " is upserted.")
          .optional();
  public static final Setting<Instant> START =
      Setting.text(
              "windrow.ingest.start",
              "earliest",
              "Where a table that holds no position begins: earliest, latest, or a time such as"
                  + " 2026-03-01T00:00:00Z.")
          .map(IngestSettings::parseStart);
  public static final Setting<List<String>> ACCEPTED_LOSSES =
      Setting.list(
          "windrow.ingest.accept.loss",
          "",
          "The losses that ingestion may pass, as the message that stopped it names them.");
  public static final Setting<Optional<String>> DEAD_LETTER_TOPIC =
      Setting.text(
              "windrow.ingest.dead.letter.topic",
              "",
              "Topic for bad records. Empty means windrow.dead-letters.TOPIC, under the topic"
                  + " prefix.")
          .requiring(IngestSettings::isTopicName, "letters, digits, '.', '_' and '-'")
          .optional();
  static final Setting<Integer> MAX_BAD_PERCENT =
      Setting.integer(
              "windrow.ingest.bad.max.percent",
              "20",
              "Share of bad records among the recent ones past which an ingest worker stops.")
          .requiring(percent -> percent <= 100, "at most 100");
  static final Setting<Optional<String>> GROUP =
      Setting.text(
              "windrow.ingest.group",
              "",
              "Consumer group of a table's ingest workers. Empty means one named after the table.")
          .optional();
  public static final List<Setting<?>> ALL =
      List.of(
          COMMIT_ROWS,
          COMMIT_INTERVAL,
          MODE,
          START,
          ACCEPTED_LOSSES,
          DEAD_LETTER_TOPIC,
          MAX_BAD_PERCENT,
          GROUP);

  private IngestSettings() {}

  /** Whether Kafka allows this name for a topic. */
  public static boolean isTopicName(String name) {
    return name.matches(TOPIC_NAME);
  }

  /** The earliest offset is that of the first possible time, and the latest that of the last. */
  private static Instant parseStart(String text) {
    try {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "earliest" -> Instant.MIN;
        case "latest" -> Instant.MAX;
        default -> OffsetDateTime.parse(text).toInstant();
      };
    } catch (DateTimeParseException unknown) {
      throw new IllegalArgumentException(
          "earliest, latest, or a time such as 2026-03-01T00:00:00Z", unknown);
    }
  }
}
