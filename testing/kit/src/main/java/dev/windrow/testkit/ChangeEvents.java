package dev.windrow.testkit;

import io.debezium.data.Envelope;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/**
 * The change events of one source table, made by Debezium's own envelope. The key is the column
 * {@code id}. A position is an LSN, or for MySQL a file, an offset and a row in its last digits.
 */
public final class ChangeEvents {
  /** The connectors whose source blocks are imitated. */
  public enum Connector {
    POSTGRESQL,
    MYSQL
  }

  /** A record before its converter. A tombstone has no value. */
  public record Event(Struct key, @Nullable Struct value) {
    public Event tombstone() {
      return new Event(key, null);
    }
  }

  private static final Instant TIME = Instant.parse("2026-03-01T12:00:00Z");
  private static final JsonConverter WITH_SCHEMAS = converter(Map.of("schemas.enable", "true"));
  private static final JsonConverter BARE = converter(Map.of("schemas.enable", "false"));
  private static final Schema KEY =
      SchemaBuilder.struct().name("shop.orders.Key").field("id", Schema.INT64_SCHEMA).build();

  private final Connector connector;
  private final Schema row;
  private final Schema source;
  private final Envelope envelope;

  /** The fields follow the key's column. */
  public ChangeEvents(Connector connector, Map<String, Schema> fields) {
    SchemaBuilder columns =
        SchemaBuilder.struct()
            .name("shop.orders.Value")
            .optional()
            .field("id", Schema.INT64_SCHEMA);
    new TreeMap<>(fields).forEach(columns::field);
    SchemaBuilder origin =
        SchemaBuilder.struct()
            .name("shop.Source")
            .field("connector", Schema.STRING_SCHEMA)
            .field("name", Schema.STRING_SCHEMA)
            .field("ts_ms", Schema.INT64_SCHEMA);
    if (connector == Connector.POSTGRESQL) {
      origin.field("txId", Schema.OPTIONAL_INT64_SCHEMA).field("lsn", Schema.OPTIONAL_INT64_SCHEMA);
    } else {
      origin
          .field("file", Schema.STRING_SCHEMA)
          .field("pos", Schema.INT64_SCHEMA)
          .field("row", Schema.INT32_SCHEMA);
    }
    this.connector = connector;
    this.row = columns.build();
    this.source = origin.build();
    this.envelope =
        Envelope.defineSchema()
            .withName("shop.orders.Envelope")
            .withRecord(row)
            .withSource(source)
            .build();
  }

  /** Returns a row that has only its key so far. */
  public Struct row(long id) {
    return new Struct(row).put("id", id);
  }

  public Event snapshot(Struct after, long position) {
    return event(after, envelope.read(after, source(position), TIME));
  }

  public Event create(Struct after, long position) {
    return event(after, envelope.create(after, source(position), TIME));
  }

  public Event update(@Nullable Struct before, Struct after, long position) {
    return event(after, envelope.update(before, after, source(position), TIME));
  }

  public Event delete(Struct before, long position) {
    return event(before, envelope.delete(before, source(position), TIME));
  }

  public Event truncate(long position) {
    return event(row(0), envelope.truncate(source(position), TIME));
  }

  /** Returns what Kafka Connect's JSON converter writes for a key or a value. */
  public static byte @Nullable [] json(@Nullable Struct struct, boolean hasSchema) {
    return (hasSchema ? WITH_SCHEMAS : BARE)
        .fromConnectData("orders", struct == null ? null : struct.schema(), struct);
  }

  public static JsonConverter converter(Map<String, String> settings) {
    JsonConverter converter = new JsonConverter();
    converter.configure(settings, false);
    return converter;
  }

  private static Event event(Struct row, Struct value) {
    return new Event(new Struct(KEY).put("id", row.get("id")), value);
  }

  private Struct source(long position) {
    Struct origin =
        new Struct(source)
            .put("connector", connector.name().toLowerCase(Locale.ROOT))
            .put("name", "shop")
            .put("ts_ms", TIME.toEpochMilli());
    return connector == Connector.POSTGRESQL
        ? origin.put("txId", position / 10).put("lsn", position)
        : origin
            .put("file", "mysql-bin.%06d".formatted(position / 200 + 1))
            .put("pos", position % 200 / 4 * 1000)
            .put("row", (int) (position % 4));
  }
}
