package dev.windrow.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * Three Kafka brokers on loopback, each a process of its own, that keep every topic three times.
 */
final class ReplicatedBrokers implements AutoCloseable {
  private static final int NODES = 3;
  private static final String HOST = "127.0.0.1";

  private final Path folder;
  private final List<Integer> ports = new ArrayList<>();
  private final Map<Integer, Process> nodes = new HashMap<>();

  ReplicatedBrokers(Path folder) throws Exception {
    this.folder = Files.createDirectories(folder);
    List<ServerSocket> reserved = new ArrayList<>();
    while (reserved.size() < 2 * NODES) {
      reserved.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    }
    for (ServerSocket socket : reserved) {
      ports.add(socket.getLocalPort());
      socket.close();
    }
    String cluster = Uuid.randomUuid().toString();
    for (int node = 0; node < NODES; node++) {
      format(node, cluster);
      start(node);
    }
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address()))) {
      Waiting.until("three brokers", () -> admin.describeCluster().nodes().get().size() == NODES);
    }
  }

  String address() {
    return IntStream.range(0, NODES)
        .mapToObj(node -> HOST + ":" + ports.get(node))
        .collect(joining(","));
  }

  void kill(int node) {
    nodes.get(node).destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    nodes.keySet().forEach(this::kill);
  }

  private void format(int node, String cluster) throws Exception {
    String log = folder.resolve("log-" + node).toString();
    new org.apache.kafka.metadata.storage.Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(node)
        .setClusterId(cluster)
        .setDirectories(List.of(log))
        .setMetadataLogDirectory(log)
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .run();
  }

  private void start(int node) throws IOException {
    String clients = "PLAINTEXT://" + HOST + ":" + ports.get(node);
    String voters =
        IntStream.range(0, NODES)
            .mapToObj(voter -> voter + "@" + HOST + ":" + ports.get(NODES + voter))
            .collect(joining(","));
    Path config =
        Files.write(
            folder.resolve(node + ".properties"),
            List.of(
                "node.id=" + node,
                "process.roles=broker,controller",
                "log.dirs=" + folder.resolve("log-" + node),
                "listeners=" + clients + ",CONTROLLER://" + HOST + ":" + ports.get(NODES + node),
                "advertised.listeners=" + clients,
                "controller.listener.names=CONTROLLER",
                "controller.quorum.voters=" + voters,
                "default.replication.factor=3",
                "min.insync.replicas=2",
                "offsets.topic.num.partitions=3",
                "group.initial.rebalance.delay.ms=0",
                "group.min.session.timeout.ms=1000",
                "log.cleaner.dedupe.buffer.size=4194304",
                "log.index.size.max.bytes=1048576"));
    nodes.put(
        node,
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "kafka.Kafka",
                config.toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(node + ".log").toFile())
            .start());
  }
}
