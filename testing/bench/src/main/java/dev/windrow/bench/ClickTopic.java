package dev.windrow.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A topic of page views as JSON, about 170 bytes each, and the table that takes them. */
final class ClickTopic implements AutoCloseable {
  /** The columns as Spark declares them. */
  static final String COLUMNS =
      "id long, ts timestamp, visitor string, page string, country string, status int, seconds"
          + " double, mobile boolean";

  private static final int PARTITIONS = 4;
  private static final String SCHEMA =
      """
      {"type": "record", "name": "click", "fields": [
        {"name": "id", "type": ["null", "long"]},
        {"name": "ts", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}]},
        {"name": "visitor", "type": ["null", "string"]},
        {"name": "page", "type": ["null", "string"]},
        {"name": "country", "type": ["null", "string"]},
        {"name": "status", "type": ["null", "int"]},
        {"name": "seconds", "type": ["null", "double"]},
        {"name": "mobile", "type": ["null", "boolean"]}]}
      """;
  private static final String ROWS =
      """
      select i as id, 1772366400000000 + i * 1000 as micros,
        substr(md5((hash(i, 1) %% 500000)::varchar), 1, 16) as visitor,
        '/products/' || hash(i, 2) %% 20000 as page,
        ['US', 'DE', 'IN', 'BR', 'JP', 'NO'][(hash(i, 3) %% 6)::int + 1] as country,
        (case when hash(i, 4) %% 50 = 0 then 404 else 200 end)::int as status,
        (hash(i, 5) %% 100000 / 1000)::double as seconds, hash(i, 6) %% 3 = 0 as mobile
      from range(%d) t(i)
      """;

  private final String broker;
  private final String name;
  private final Producer<byte[], byte[]> producer;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  ClickTopic(String broker, String name) throws ExecutionException, InterruptedException {
    this.broker = broker;
    this.name = name;
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
      admin.createTopics(List.of(new NewTopic(name, PARTITIONS, (short) 1))).all().get();
    }
    this.producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker, "batch.size", 256 << 10),
            new ByteArraySerializer(),
            new ByteArraySerializer());
  }

  /** Sends this many clicks, and returns the digest that a table of them must have. */
  String fill(int count) throws SQLException, IOException {
    String rows = ROWS.formatted(count);
    String json =
        """
        select '{"id":' || id || ',"ts":"' || strftime(make_timestamp(micros), '%Y-%m-%dT%H:%M:%S.%gZ')
          || '","visitor":"' || visitor || '","page":"' || page || '","country":"' || country
          || '","status":' || status || ',"seconds":' || seconds || ',"mobile":' || mobile || '}'
        """;
    try (Connection database = Rows.connect();
        Statement statement = database.createStatement();
        ResultSet lines = statement.executeQuery(json + " from (" + rows + ")")) {
      while (lines.next()) {
        send(lines.getString(1));
      }
    }
    flush();
    return Rows.digestOfQuery(rows);
  }

  static String digest(List<Path> files) throws SQLException {
    return Rows.digestOfQuery(
        "select id, epoch_us(ts), visitor, page, country, status, seconds, mobile from "
            + Rows.scan(files));
  }

  void send(String json) {
    var unused =
        producer.send(
            new ProducerRecord<>(name, json.getBytes(UTF_8)),
            (sent, refusal) -> failure.compareAndSet(null, refusal));
  }

  void flush() throws IOException {
    producer.flush();
    if (failure.get() != null) {
      throw new IOException("The broker refused a record.", failure.get());
    }
  }

  /** Creates an empty table without a key, and returns the command that ingests into it. */
  ProcessBuilder ingestInto(Path table, String... arguments) {
    TableCreator.create(
        LocalTables.TABLES, table.toString(), TableSpec.of(new Schema.Parser().parse(SCHEMA)));
    List<String> command =
        new ArrayList<>(
            List.of("ingest", "--topic=" + name, "--table=" + table, "--kafka=" + broker));
    command.addAll(List.of(arguments));
    return Commands.withHeap("1g", Commands.windrow(command));
  }

  @Override
  public void close() {
    producer.close();
  }
}
