package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Stands between a client and the S3 server on loopback, and loses or refuses what it is told to.
 */
public final class S3Proxy implements AutoCloseable {
  public enum Kind {
    READ,
    PUT,
    DELETE,
    BEGIN,
    PART,
    COMPLETE,
    ABORT
  }

  /**
   * What a client asks for.
   *
   * @param target the path and the query, decoded, or the keys of a bulk deletion
   */
  public record Request(Kind kind, String target, Map<String, String> headers) {
    public boolean isWrite() {
      return kind != Kind.READ;
    }

    public boolean isConditionalWrite() {
      return isWrite() && (headers.containsKey("If-None-Match") || headers.containsKey("If-Match"));
    }

    @Override
    public String toString() {
      return kind + " " + target;
    }
  }

  /** Decides on each request. Calls may come from several threads. */
  public interface Rule {
    /**
     * Gives the reply, or nothing to cut the connection.
     *
     * @param server sends the request on, and gives the server's reply
     */
    Optional<HttpMessage> answer(Request request, Supplier<HttpMessage> server);
  }

  private static final Rule PASS = (request, server) -> Optional.of(server.get());

  private final URI upstream = SeaweedFs.shared().endpoint();
  private final ServerSocket listener;
  private final Map<String, Rule> rules = new ConcurrentHashMap<>();

  public S3Proxy() {
    try {
      listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> relay(client));
          }
        });
  }

  /** Leads a client here, with short pauses between its tries. */
  public Map<String, String> hadoopSettings() {
    Map<String, String> settings =
        new HashMap<>(
            SeaweedFs.hadoopSettings(URI.create("http://127.0.0.1:" + listener.getLocalPort())));
    settings.put("fs.s3a.retry.interval", "10ms");
    settings.put("fs.s3a.retry.throttle.interval", "5ms");
    return settings;
  }

  /** Runs work while a rule decides on the requests about one location. */
  public void during(String location, Rule rule, Runnable work) {
    String folder = URI.create(location).getPath().substring(1);
    rules.put(folder, rule);
    try {
      work.run();
    } finally {
      rules.remove(folder);
    }
  }

  private void relay(Socket client) throws IOException {
    try (client;
        Socket server = new Socket(upstream.getHost(), upstream.getPort())) {
      Connection front = new Connection(client);
      Connection back = new Connection(server);
      while (!listener.isClosed()) {
        HttpMessage message = front.readRequest();
        Request request = new Request(kindOf(message), targetOf(message), message.headers());
        Optional<HttpMessage> reply = ruleFor(request).answer(request, () -> back.ask(message));
        if (reply.isEmpty()) {
          return;
        }
        reply.get().writeTo(front.out);
      }
    }
  }

  private Rule ruleFor(Request request) {
    return rules.entrySet().stream()
        .filter(rule -> request.target().contains(rule.getKey()))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(PASS);
  }

  private static String targetOf(HttpMessage request) {
    URI uri = URI.create(request.word(1));
    if (request.word(0).equals("POST") && kindOf(request) == Kind.DELETE) {
      return UTF_8.decode(request.body().duplicate()).toString().replaceAll("(<[^>]*>)+", " ");
    }
    return uri.getQuery() == null ? uri.getPath() : uri.getPath() + "?" + uri.getQuery();
  }

  private static Kind kindOf(HttpMessage request) {
    boolean ofUpload = request.word(1).contains("uploadId=");
    return switch (request.word(0)) {
      case "PUT" -> ofUpload ? Kind.PART : Kind.PUT;
      case "DELETE" -> ofUpload ? Kind.ABORT : Kind.DELETE;
      case "POST" ->
          ofUpload
              ? Kind.COMPLETE
              : request.word(1).contains("?uploads") ? Kind.BEGIN : Kind.DELETE;
      default -> Kind.READ;
    };
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | UncheckedIOException closed) {
                // One side has hung up, which the other learns from its own socket.
              }
            },
            "s3-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static final class Connection {
    private final InputStream in;
    private final OutputStream out;

    Connection(Socket socket) throws IOException {
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
      out = new BufferedOutputStream(socket.getOutputStream());
    }

    HttpMessage readRequest() throws IOException {
      HttpMessage head = HttpMessage.readHead(in);
      if (head.headers().remove("Expect") != null) {
        new HttpMessage("HTTP/1.1 100 Continue", Map.of(), ByteBuffer.allocate(0)).writeTo(out);
      }
      return head.readBody(in);
    }

    HttpMessage ask(HttpMessage request) {
      try {
        request.writeTo(out);
        HttpMessage head = HttpMessage.readHead(in);
        return request.word(0).equals("HEAD") ? head : head.readBody(in);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
