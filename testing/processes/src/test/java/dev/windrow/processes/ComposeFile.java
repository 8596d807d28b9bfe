package dev.windrow.processes;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** {@code docker-compose.yml}, with its hosts, ports and folders moved onto this machine. */
final class ComposeFile {
  static final Path ROOT = Path.of(System.getProperty("windrow.root"));

  private final Map<?, ?> services;
  private final Map<String, String> moves = new HashMap<>();

  ComposeFile(Path folder, Path installation) throws IOException {
    services =
        (Map<?, ?>)
            new Yaml()
                .<Map<?, ?>>load(Files.readString(ROOT.resolve("docker-compose.yml")))
                .get("services");
    moves.put("/opt/windrow", installation.toString());
    moves.put("/data", Files.createDirectory(folder.resolve("data")).toString());
    moves.put("/etc/windrow", Files.createDirectory(folder.resolve("settings")).toString());
    moves.put("/var/lib/kafka", folder.resolve("kafka").toString());
    moves.put("0.0.0.0", "127.0.0.1");
    moves.put("kafka:", "127.0.0.1:");
    moves.put("9092", Integer.toString(freePort()));
    moves.put("9093", Integer.toString(freePort()));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** One container of a service. Its own port 8080 becomes another. */
  final class Container {
    final int port;
    private final Map<?, ?> service;

    Container(String name) throws IOException {
      service = (Map<?, ?>) services.get(name);
      port = freePort();
    }

    /** The image's entry point is {@code windrow}. */
    List<String> command() {
      Object entry =
          service.containsKey("entrypoint")
              ? service.get("entrypoint")
              : List.of("/opt/windrow/bin/windrow");
      return Stream.concat(words(entry), words(service.get("command"))).toList();
    }

    List<String> healthCheck() {
      return words(((Map<?, ?>) service.get("healthcheck")).get("test")).skip(1).toList();
    }

    Map<String, String> environment() {
      Map<String, String> variables = new HashMap<>();
      if (service.get("environment") instanceof Map<?, ?> given) {
        given.forEach((name, value) -> variables.put(name.toString(), moved(value)));
      }
      return variables;
    }

    private Stream<String> words(Object list) {
      return ((List<?>) list).stream().map(this::moved);
    }

    String moved(Object text) {
      return Pattern.compile(
              "^/opt/windrow|^/data|^/etc/windrow|^/var/lib/kafka|0\\.0\\.0\\.0|kafka:|909[23]|8080")
          .matcher(text.toString())
          .replaceAll(
              found ->
                  Matcher.quoteReplacement(
                      moves.getOrDefault(found.group(), Integer.toString(port))));
    }
  }
}
