package dev.windrow.interop;

import static org.awaitility.Awaitility.await;

import dev.windrow.table.storage.Storages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A real S3 server on loopback, which all work of this JVM shares. The program is {@code weed} on
 * the path, or what the variable {@code WEED} names.
 */
public final class SeaweedFs {
  public static final String SECRET_KEY = "secret/of+the-tests";

  private static final String ACCESS_KEY = "tests";
  public static final String BUCKET = "lake";
  private static final List<String> PORTS = List.of("master", "volume", "filer", "s3");
  private static @Nullable SeaweedFs shared;

  private final URI endpoint;
  private final S3Client client;

  private SeaweedFs() throws IOException {
    Path folder = Files.createTempDirectory("seaweedfs");
    Path log =
        Files.createDirectories(Project.root().resolve("testing/interop/target"))
            .resolve("seaweedfs.log");
    List<Integer> ports = Ports.free(2 * PORTS.size());
    Process server =
        new ProcessBuilder(command(folder, ports))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.destroyForcibly().onExit().join();
                  Storages.at(folder.toString(), Map.of()).deleteTree("");
                  // It has no option for the place of these, and deletes them only in a slow,
                  // orderly stop.
                  for (int index = 0; index < PORTS.size(); index++) {
                    Storages.at("/tmp", Map.of())
                        .delete(
                            "seaweedfs-%s-grpc-%d.sock"
                                .formatted(PORTS.get(index), ports.get(PORTS.size() + index)));
                  }
                }));
    endpoint = URI.create("http://127.0.0.1:" + ports.get(PORTS.indexOf("s3")));
    client =
        S3Client.builder()
            .endpointOverride(endpoint)
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .credentialsProvider(
                StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
            .build();
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .failFast("SeaweedFS ended. See " + log.toAbsolutePath(), () -> !server.isAlive())
        .until(() -> client.listBuckets() != null);
    client.createBucket(bucket -> bucket.bucket(BUCKET));
  }

  public static synchronized SeaweedFs shared() {
    try {
      if (shared == null) {
        shared = new SeaweedFs();
      }
      return shared;
    } catch (IOException failure) {
      throw new UncheckedIOException("Install SeaweedFS as docs/storage.md says", failure);
    }
  }

  /** A place in the bucket that nothing has used. */
  public String newLocation() {
    return "s3a://" + BUCKET + "/" + UUID.randomUUID();
  }

  URI endpoint() {
    return endpoint;
  }

  public S3Client client() {
    return client;
  }

  /** The keys of the multipart uploads that were begun below a location and have not ended. */
  public List<String> openUploads(String location) {
    String prefix = URI.create(location).getPath().substring(1);
    return client.listMultipartUploads(list -> list.bucket(BUCKET)).uploads().stream()
        .map(upload -> upload.key())
        .filter(key -> key.contains(prefix))
        .toList();
  }

  public Map<String, String> hadoopSettings() {
    return hadoopSettings(endpoint);
  }

  /** Endpoint, region and credentials are all fixed, so that the client looks nowhere else. */
  public static Map<String, String> hadoopSettings(URI endpoint) {
    return Map.of(
        "fs.s3a.endpoint", endpoint.toString(),
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", ACCESS_KEY,
        "fs.s3a.secret.key", SECRET_KEY,
        "fs.s3a.multipart.size", "5M");
  }

  private static List<String> command(Path folder, List<Integer> ports) throws IOException {
    Path identities =
        Files.writeString(
            folder.resolve("identities.json"),
            """
            {"identities": [{"name": "tests", "actions": ["Admin", "Read", "Write", "List"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """
                .formatted(ACCESS_KEY, SECRET_KEY));
    List<String> words =
        new ArrayList<>(
            List.of(
                System.getenv().getOrDefault("WEED", "weed"),
                "-logtostderr",
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=256",
                "-volume.minFreeSpace=100MiB",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.config=" + identities,
                "-s3.iam=false",
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.port.iceberg=0"));
    for (int index = 0; index < PORTS.size(); index++) {
      words.add("-%s.port=%d".formatted(PORTS.get(index), ports.get(index)));
      words.add("-%s.port.grpc=%d".formatted(PORTS.get(index), ports.get(PORTS.size() + index)));
    }
    return words;
  }
}
