package dev.windrow.stores;

import static org.awaitility.Awaitility.await;

import dev.windrow.interop.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * DynamoDB on loopback, which all tests of this JVM share. The program is {@code moto_server} on
 * the path, or what the variable {@code MOTO} names.
 */
final class Moto {
  static final String NAMED = "org.apache.hudi.aws.transaction.lock.DynamoDBBasedLockProvider";
  static final String IMPLICIT =
      "org.apache.hudi.aws.transaction.lock.DynamoDBBasedImplicitPartitionKeyLockProvider";

  private static Moto shared;

  private final int port;

  private Moto() throws IOException {
    port = Ports.free(1).get(0);
    Path log = Path.of("target", "moto.log");
    Process server =
        new ProcessBuilder(
                System.getenv().getOrDefault("MOTO", "moto_server"),
                "-H",
                "127.0.0.1",
                "-p",
                "" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .failFast("Moto ended. See " + log.toAbsolutePath(), () -> !server.isAlive())
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
  }

  static synchronized Moto shared() {
    try {
      if (shared == null) {
        shared = new Moto();
      }
      return shared;
    } catch (IOException failure) {
      throw new UncheckedIOException("Install moto as docs/storage.md says", failure);
    }
  }

  /**
   * Chooses a provider, in a table of locks that does not exist yet. The client looks nowhere else.
   */
  Map<String, String> lockSettings(String provider) {
    return new HashMap<>(
        Map.of(
            "hoodie.write.lock.provider",
            provider,
            "hoodie.write.lock.dynamodb.table",
            "locks-" + UUID.randomUUID(),
            "hoodie.write.lock.dynamodb.endpoint_url",
            "http://127.0.0.1:" + port,
            "hoodie.write.lock.dynamodb.region",
            "us-east-1",
            "hoodie.aws.access.key",
            "tests",
            "hoodie.aws.secret.key",
            "secret-of-the-tests"));
  }
}
