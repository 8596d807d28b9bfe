package dev.windrow.ingest.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.JsonTree;
import dev.windrow.client.input.TextRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** JSON, bare or in Kafka Connect's envelope of a {@code schema} and a {@code payload}. */
final class JsonEncoding implements Encoding {
  private static final int MAX_SCHEMAS = 64;

  /** Every record repeats its schema, which is most of its bytes, so each is parsed once. */
  private final Map<ByteBuffer, ConnectType> schemas = new HashMap<>();

  @Override
  public Datum read(byte[] bytes, ConsumerRecord<byte[], byte[]> record) {
    return JsonTree.parse(bytes, parser -> envelope(parser, bytes)).orElseGet(() -> bare(bytes));
  }

  private static Datum bare(byte[] bytes) {
    return JsonTree.parse(bytes, parser -> new Datum(JsonTree.valueAt(parser), null));
  }

  /** Reads a whole value. It is an envelope only if it has just those two fields. */
  private Optional<Datum> envelope(JsonParser parser, byte[] bytes) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      return Optional.of(new Datum(JsonTree.valueAt(parser), null));
    }
    TextRecord fields = new TextRecord(new ArrayList<>(), new ArrayList<>(), 1);
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      boolean isSchema = parser.nextToken() == JsonToken.START_OBJECT && name.equals("schema");
      fields.names().add(name);
      fields.values().add(isSchema ? bytesOfObject(parser, bytes) : JsonTree.valueAt(parser));
    }
    Object schema = fields.get("schema");
    boolean isPair =
        fields.names().size() == 2 && fields.names().containsAll(List.of("schema", "payload"));
    if (!(schema instanceof ByteBuffer text)) {
      return Optional.of(
          new Datum(isPair && schema == null ? fields.get("payload") : fields, null));
    }
    return (isPair ? typeOf(text) : Optional.<ConnectType>empty())
        .map(type -> new Datum(fields.get("payload"), type));
  }

  private static Object bytesOfObject(JsonParser parser, byte[] bytes) throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    if (start < 0) {
      throw new BadRowException("it has a schema, and is not in UTF-8");
    }
    int end = (int) parser.skipChildren().currentLocation().getByteOffset();
    return ByteBuffer.wrap(bytes, start, end - start);
  }

  private Optional<ConnectType> typeOf(ByteBuffer text) {
    ConnectType type = schemas.get(text);
    if (type == null) {
      byte[] own = new byte[text.remaining()];
      text.duplicate().get(own);
      Datum schema = bare(own);
      if (schema.field("type").isNull()) {
        return Optional.empty();
      }
      type = ConnectType.ofJson(schema);
      if (schemas.size() == MAX_SCHEMAS) {
        schemas.clear();
      }
      schemas.put(ByteBuffer.wrap(own), type);
    }
    return Optional.of(type);
  }
}
