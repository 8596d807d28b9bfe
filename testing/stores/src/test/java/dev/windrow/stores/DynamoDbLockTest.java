package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.dynamodbv2.AcquireLockOptions;
import com.amazonaws.services.dynamodbv2.AmazonDynamoDBLockClient;
import com.amazonaws.services.dynamodbv2.AmazonDynamoDBLockClientOptions;
import com.amazonaws.services.dynamodbv2.LockItem;
import com.amazonaws.services.dynamodbv2.model.LockCurrentlyUnavailableException;
import dev.windrow.interop.HudiRelease;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.Transaction;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** The server is moto, and the rivals are Hudi 0.15.0's provider and Amazon's client below it. */
class DynamoDbLockTest extends RivalLockContract {
  private static final String LOCK = "hoodie.write.lock.dynamodb.";

  private static Dialogue hudi;

  final Map<String, String> settings = Moto.shared().lockSettings(Moto.NAMED);

  String key() throws IOException {
    return "bare";
  }

  @BeforeAll
  static void startHudi() throws IOException, InterruptedException {
    if (hudi == null) {
      String[] jars =
          Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
              .filter(
                  Pattern.compile("awssdk|hudi-aws|dynamodb-lock|reactive-streams").asPredicate())
              .toArray(String[]::new);
      hudi =
          new Dialogue(
              HudiRelease.V0_15_0.java(
                  HudiLocks.class,
                  List.of("-XX:TieredStopAtLevel=1", "-Daws.region=us-east-1"),
                  jars),
              "dynamodb");
    }
  }

  @BeforeEach
  void haveWindrowCreateTheTableOfLocks() {
    Transaction.begin(table(), AMPLE).close();
  }

  private boolean askHudi(String verb) throws IOException {
    Map<String, String> writer = new HashMap<>(settings);
    writer.putAll(
        Map.of(TableSettings.LOCK_PROVIDER.key(), Moto.NAMED, LOCK + "partition_key", key()));
    return hudi.askHudi(verb, writer);
  }

  @Override
  Map<String, String> settings() {
    return settings;
  }

  /** Hudi's provider would wait for a whole lease, so Amazon's client asks first. */
  @Override
  boolean hudiTakes() throws Exception {
    Optional<LockItem> item;
    try {
      item =
          amazons(1_000)
              .tryAcquireLock(
                  AcquireLockOptions.builder(key()).withShouldSkipBlockingWait(true).build());
    } catch (LockCurrentlyUnavailableException held) {
      return false;
    }
    item.orElseThrow().close();
    return askHudi("take");
  }

  @Override
  void hudiReleases() throws IOException {
    askHudi("release");
  }

  @Override
  void hudiTakesOver() throws IOException {
    assertThat(askHudi("take")).isTrue();
  }

  @Override
  void hudiDiesHolding() throws Exception {
    amazons(1_000).acquireLock(AcquireLockOptions.builder(key()).build());
  }

  @Override
  Map.Entry<String, String> unreachable(int port) {
    return Map.entry(LOCK + "endpoint_url", "http://127.0.0.1:" + port);
  }

  @Test
  void itemThatIsMarkedAsReleasedIsFree() throws Exception {
    amazons(3_600_000)
        .acquireLock(AcquireLockOptions.builder(key()).withDeleteLockOnRelease(false).build())
        .close();

    try (Transaction held = Transaction.begin(table(), Duration.ZERO)) {
      assertThat(hudiTakes()).isFalse();
    }
  }

  /** Hudi's default wait is exactly its lease. */
  @Test
  void waitAsLongAsTheLeaseOutlastsADeadHolder() throws Exception {
    hudiDiesHolding();

    try (Transaction next = Transaction.begin(table(), Duration.ofMillis(600))) {
      next.requireLock();
    }
  }

  /** A client that sends no heartbeats. */
  AmazonDynamoDBLockClient amazons(long leaseMillis) {
    DynamoDbClient client =
        DynamoDbClient.builder()
            .endpointOverride(URI.create(settings.get(LOCK + "endpoint_url")))
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("tests", "tests")))
            .build();
    return new AmazonDynamoDBLockClient(
        AmazonDynamoDBLockClientOptions.builder(client, settings.get(LOCK + "table"))
            .withOwnerName("amazon")
            .withTimeUnit(TimeUnit.MILLISECONDS)
            .withLeaseDuration(leaseMillis)
            .withCreateHeartbeatBackgroundThread(false)
            .build());
  }
}
