package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.client.input.BadRowException;
import dev.windrow.table.Backoff;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.Settings;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Avro in the Confluent wire format: a zero byte, the id of a schema in a registry, and the value.
 * Only the registry's own word that it has no usable schema makes a record bad.
 */
final class SchemaRegistry implements Encoding {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaRegistry.class);
  private static final int HEADER_BYTES = 5;
  private static final int SCHEMA_NOT_FOUND = 40403;
  private static final int MAX_CACHED = 1000;
  private static final int MAX_REFERENCES = 100;

  /** How long a replica of the registry may take to learn of a new schema. */
  private static final Duration REPLICATION_TIME = Duration.ofSeconds(30);

  private static final Backoff RETRY_PAUSES =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));

  private final URI url;
  private final Duration timeout;
  private final Optional<String> authorization;
  private final HttpClient client;
  private final Map<Integer, AvroEncoding> known = new HashMap<>();
  private final Map<Integer, Refusal> refused = new HashMap<>();

  /** Why an id is of no use, which holds for the records that were made before the answer. */
  private record Refusal(BadRowException cause, Instant time) {}

  SchemaRegistry(URI url, Settings settings) {
    this.url = url;
    this.timeout = settings.get(FormatSettings.REGISTRY_TIMEOUT);
    this.authorization =
        settings
            .get(FormatSettings.REGISTRY_USER)
            .map(user -> user + ":" + settings.get(FormatSettings.REGISTRY_PASSWORD))
            .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    this.client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  @Override
  public Datum read(byte[] bytes, ConsumerRecord<byte[], byte[]> record) {
    if (bytes.length < HEADER_BYTES || bytes[0] != 0) {
      throw new BadRowException(
          "it is not in the Confluent wire format, which begins with a zero byte and a schema's"
              + " id");
    }
    int id = ByteBuffer.wrap(bytes).getInt(1);
    AvroEncoding encoding = known.get(id);
    if (encoding == null) {
      encoding = load(id, Instant.ofEpochMilli(record.timestamp()));
    }
    return encoding.readFrom(bytes, HEADER_BYTES);
  }

  private AvroEncoding load(int id, Instant produced) {
    Refusal earlier = refused.get(id);
    if (earlier != null && produced.plus(REPLICATION_TIME).isBefore(earlier.time)) {
      throw earlier.cause;
    }
    if (known.size() + refused.size() >= MAX_CACHED) {
      known.clear();
      refused.clear();
    }
    boolean isStillMissing = earlier != null && isRecent(earlier.time);
    try {
      Optional<JsonNode> entry = get("/schemas/ids/" + id);
      // Wait here rather than throw. A retry reads the topic again, and would meet a newer record
      // with
      // the same unknown id each time, so that nothing is ever committed.
      for (int looks = 1; entry.isEmpty() && !isStillMissing && isRecent(produced); looks++) {
        if (looks == 1) {
          LOG.warn("Waiting for schema {}, which the registry at {} does not have yet.", id, url);
        }
        Platform.system().sleep(RETRY_PAUSES.after(looks));
        entry = get("/schemas/ids/" + id);
      }
      AvroEncoding encoding =
          new AvroEncoding(
              parse(
                  entry.orElseThrow(() -> new BadRowException("the registry does not have it")),
                  AvroEncoding.parser(),
                  new HashSet<>()));
      known.put(id, encoding);
      return encoding;
    } catch (BadRowException unusable) {
      BadRowException cause =
          new BadRowException("schema %d: %s".formatted(id, unusable.getMessage()));
      refused.put(id, new Refusal(cause, Instant.now()));
      throw cause;
    }
  }

  private static boolean isRecent(Instant time) {
    return Duration.between(time, Instant.now()).abs().compareTo(REPLICATION_TIME) < 0;
  }

  /** Parses a schema, after those that it refers to. */
  private Schema parse(JsonNode entry, Schema.Parser parser, Set<String> loaded) {
    String kind = entry.path("schemaType").asText("AVRO");
    if (!kind.equals("AVRO")) {
      throw new BadRowException("it is of type %s, and only Avro is read".formatted(kind));
    }
    for (JsonNode reference : entry.path("references")) {
      String subject =
          URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
      String path =
          "/subjects/%s/versions/%d".formatted(subject, reference.path("version").asInt());
      if (loaded.size() == MAX_REFERENCES) {
        throw new BadRowException("it refers to more than %d others".formatted(MAX_REFERENCES));
      }
      if (loaded.add(path)) {
        parse(get(path).orElseThrow(() -> refusal(path, "404")), parser, loaded);
      }
    }
    return AvroEncoding.parse(parser, entry.path("schema").asText());
  }

  /** Returns a schema's entry, or nothing if the registry says that there is no such schema. */
  private Optional<JsonNode> get(String path) {
    HttpResponse<byte[]> answer = send(path);
    int status = answer.statusCode();
    if (status >= 500 || status == 408 || status == 429) {
      throw new TransientException(
          "The schema registry at %s answered with %d.".formatted(url, status));
    }
    try {
      JsonNode body = Json.parseObject(answer.body());
      if (status == 200 && body.path("schema").isTextual()) {
        return Optional.of(body);
      }
      if (status == 404 && body.path("error_code").asInt() == SCHEMA_NOT_FOUND) {
        return Optional.empty();
      }
      throw refusal(path, status + " and no schema");
    } catch (MalformedException notJson) {
      throw refusal(path, status + " and no JSON");
    }
  }

  private HttpResponse<byte[]> send(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    authorization.ifPresent(value -> request.header("Authorization", value));
    // A request's own timeout would not cover an answer that stalls after its headers.
    Future<HttpResponse<byte[]>> answer =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failure) {
      throw new TransientException(
          "Cannot reach the schema registry at %s: %s.".formatted(url, failure.getCause()),
          failure);
    } catch (TimeoutException silence) {
      throw new TransientException(
          "The schema registry at %s did not answer within %d ms."
              .formatted(url, timeout.toMillis()),
          silence);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new TransientException("The request to the schema registry was interrupted.", stopped);
    } finally {
      answer.cancel(true);
    }
  }

  private WindrowException refusal(String path, String answer) {
    return new WindrowException(
        "The schema registry answered %s%s with %s. Check %s, %s and %s."
            .formatted(
                url,
                path,
                answer,
                FormatSettings.REGISTRY_URL.key(),
                FormatSettings.REGISTRY_USER.key(),
                FormatSettings.REGISTRY_PASSWORD.key()));
  }
}
