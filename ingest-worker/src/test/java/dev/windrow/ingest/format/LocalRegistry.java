package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;

/** A schema registry on loopback, which speaks the part of Confluent's API that a reader needs. */
final class LocalRegistry implements AutoCloseable {
  final Map<String, String> answers = new ConcurrentHashMap<>();
  final AtomicInteger requests = new AtomicInteger();

  /** How many requests it answers like a replica that has no schema yet. */
  volatile int lagsFor;

  volatile int failsWith;
  volatile boolean stalls;
  volatile String authorization;

  private final HttpServer server;
  private final List<Schema> schemas = new ArrayList<>();

  LocalRegistry() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Registers the record's schema, and returns the record in the wire format. */
  byte[] framed(GenericRecord record) {
    if (!schemas.contains(record.getSchema())) {
      schemas.add(record.getSchema());
      answers.put(
          "/schemas/ids/" + schemas.size(), entry(record.getSchema().toString()).toString());
    }
    return framed(schemas.indexOf(record.getSchema()) + 1, plain(record));
  }

  static byte[] framed(int id, byte[] value) {
    return ByteBuffer.allocate(5 + value.length).put((byte) 0).putInt(id).put(value).array();
  }

  static ObjectNode entry(String schema) {
    return JsonNodeFactory.instance.objectNode().put("schema", schema);
  }

  static byte[] plain(GenericRecord record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(record.getSchema())
          .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private void answer(HttpExchange exchange) throws IOException {
    boolean lags = requests.incrementAndGet() <= lagsFor;
    authorization = exchange.getRequestHeaders().getFirst("Authorization");
    String known =
        lags ? null : failsWith == 0 ? answers.get(exchange.getRequestURI().getRawPath()) : "{}";
    byte[] body = (known == null ? "{\"error_code\":40403}" : known).getBytes(UTF_8);
    exchange.sendResponseHeaders(
        failsWith != 0 ? failsWith : known == null ? 404 : 200, body.length);
    if (!stalls) {
      try (exchange) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
