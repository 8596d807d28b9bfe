package dev.windrow.ingest.format;

import dev.windrow.table.settings.Setting;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How the records of a topic are decoded. */
public final class FormatSettings {
  /** What a record's value holds. */
  public enum Format {
    JSON,
    AVRO,
    DEBEZIUM
  }

  /** What is done about a Debezium truncate. */
  public enum Truncates {
    STOP,
    SKIP
  }

  /** Debezium's {@code decimal.handling.mode}. */
  public enum DecimalMode {
    PRECISE,
    STRING,
    DOUBLE
  }

  public static final Setting<Format> FORMAT =
      Setting.choice(
          "windrow.ingest.format",
          Format.class,
          "json",
          "Format of the records: json, avro or debezium. Debezium's are read as Avro if a registry"
              + " or a schema file is set, and else as JSON.");
  public static final Setting<Optional<Path>> SCHEMA_FILE =
      Setting.text(
              "windrow.ingest.schema.file",
              "",
              "File with the Avro schema that every record was written with.")
          .map(Path::of)
          .optional();
  public static final Setting<Optional<URI>> REGISTRY_URL =
      Setting.text(
              "windrow.ingest.registry.url",
              "",
              "Schema registry of Avro records in the Confluent wire format.")
          .map(FormatSettings::registry)
          .optional();
  static final Setting<Optional<String>> REGISTRY_USER =
      Setting.text(
              "windrow.ingest.registry.user",
              "",
              "User name for the registry's basic authentication.")
          .optional();
  static final Setting<String> REGISTRY_PASSWORD =
      Setting.text("windrow.ingest.registry.password", "", "Password of that user.");
  static final Setting<Duration> REGISTRY_TIMEOUT =
      Setting.duration(
          "windrow.ingest.registry.timeout", "10s", "Longest wait for one answer of the registry.");
  static final Setting<Integer> MAX_COLUMNS =
      Setting.count(
          "windrow.ingest.max.columns",
          "1000",
          "Most columns, nested ones included, that new fields may take a table to.");
  static final Setting<Truncates> TRUNCATES =
      Setting.choice(
          "windrow.ingest.debezium.truncates",
          Truncates.class,
          "stop",
          "What a truncate of the source does: stop the worker, or skip it and keep the rows.");
  static final Setting<Optional<DecimalMode>> DECIMAL_MODE =
      Setting.choice(
              "windrow.ingest.debezium.decimal.handling.mode",
              DecimalMode.class,
              "",
              "The connector's mode, for JSON without schemas: precise, string or double. By"
                  + " default a decimal with two readings is a bad record.")
          .optional();
  static final Setting<Integer> REMEMBERED_DELETES =
      Setting.count(
          "windrow.ingest.debezium.remembered.deletes",
          "200000",
          "How many of the latest deleted keys are kept, so that a late change cannot bring their"
              + " rows back.");

  public static final List<Setting<?>> ALL =
      List.of(
          FORMAT,
          SCHEMA_FILE,
          REGISTRY_URL,
          REGISTRY_USER,
          REGISTRY_PASSWORD,
          REGISTRY_TIMEOUT,
          MAX_COLUMNS,
          TRUNCATES,
          DECIMAL_MODE,
          REMEMBERED_DELETES);

  private FormatSettings() {}

  private static URI registry(String text) {
    String expected = "a URL such as https://registry:8081, without a user, a password or a query";
    if (!text.matches("https?://[^@?#]+")) {
      throw new IllegalArgumentException(expected);
    }
    try {
      return new URI(text.replaceFirst("/+$", "")).parseServerAuthority();
    } catch (URISyntaxException malformed) {
      throw new IllegalArgumentException(expected, malformed);
    }
  }
}
