package dev.windrow.interop;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Apache ZooKeeper's own server, in this process and on loopback. */
public final class LocalZooKeeper implements AutoCloseable {
  private static final int TICK_MILLIS = 500;
  private static final int LONGEST_SESSION_MILLIS = 60_000;
  private static final int MOST_CONNECTIONS = 100;

  private final ZooKeeperServer server;
  private final ServerCnxnFactory connections;

  public LocalZooKeeper(Path data) throws IOException, InterruptedException {
    Files.createDirectories(data);
    server = new ZooKeeperServer(data.toFile(), data.toFile(), TICK_MILLIS);
    server.setMaxSessionTimeout(LONGEST_SESSION_MILLIS);
    connections =
        ServerCnxnFactory.createFactory(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), MOST_CONNECTIONS);
    connections.startup(server);
  }

  /** The settings that choose one of Hudi's ZooKeeper providers, on this server. */
  public Map<String, String> lockSettings(String provider) {
    return Map.of(
        "hoodie.write.lock.provider", "org.apache.hudi.client.transaction.lock." + provider,
        "hoodie.write.lock.zookeeper.url", "127.0.0.1:" + connections.getLocalPort(),
        "hoodie.write.lock.zookeeper.base_path", "/hudi/locks");
  }

  /** Ends every session, as the server does when a client has been silent. */
  public void expireSessions() {
    List.copyOf(server.getZKDatabase().getSessions()).forEach(server::expire);
  }

  @Override
  public void close() {
    connections.shutdown();
  }
}
