package dev.windrow.connectors.dynamodb;

import dev.windrow.table.settings.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Keeps one client for each endpoint and set of credentials, until the process ends. */
final class DynamoDbClients {
  /** A renewal that hangs must leave time for another within the lease. */
  private static final Duration LONGEST_TRY = Duration.ofSeconds(5);

  private static final Duration LONGEST_CALL = Duration.ofSeconds(15);
  private static final Map<List<String>, DynamoDbClient> OPEN = new ConcurrentHashMap<>();

  private DynamoDbClients() {}

  static DynamoDbClient of(Settings settings) {
    List<String> identity =
        Stream.of(
                DynamoDbSettings.REGION,
                DynamoDbSettings.ENDPOINT,
                DynamoDbSettings.ACCESS_KEY,
                DynamoDbSettings.SECRET_KEY,
                DynamoDbSettings.SESSION_TOKEN,
                DynamoDbSettings.ROLE,
                DynamoDbSettings.EXTERNAL_ID)
            .map(settings::get)
            .toList();
    return OPEN.computeIfAbsent(identity, first -> open(settings));
  }

  private static DynamoDbClient open(Settings settings) {
    Region region = Region.of(DynamoDbSettings.regionIn(settings));
    DynamoDbClientBuilder client =
        DynamoDbClient.builder()
            .region(region)
            .credentialsProvider(inRole(settings, region, ownCredentials(settings)))
            .overrideConfiguration(
                limits -> limits.apiCallAttemptTimeout(LONGEST_TRY).apiCallTimeout(LONGEST_CALL));
    String endpoint = settings.get(DynamoDbSettings.ENDPOINT);
    return (endpoint.isEmpty() ? client : client.endpointOverride(URI.create(endpoint))).build();
  }

  private static AwsCredentialsProvider ownCredentials(Settings settings) {
    String key = settings.get(DynamoDbSettings.ACCESS_KEY);
    String secret = settings.get(DynamoDbSettings.SECRET_KEY);
    String token = settings.get(DynamoDbSettings.SESSION_TOKEN);
    if (key.isEmpty() || secret.isEmpty()) {
      return DefaultCredentialsProvider.builder().build();
    }
    return StaticCredentialsProvider.create(
        token.isEmpty()
            ? AwsBasicCredentials.create(key, secret)
            : AwsSessionCredentials.create(key, secret, token));
  }

  private static AwsCredentialsProvider inRole(
      Settings settings, Region region, AwsCredentialsProvider own) {
    String role = settings.get(DynamoDbSettings.ROLE);
    String externalId = settings.get(DynamoDbSettings.EXTERNAL_ID);
    if (role.isEmpty()) {
      return own;
    }
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(StsClient.builder().region(region).credentialsProvider(own).build())
        .refreshRequest(
            request ->
                request
                    .roleArn(role)
                    .roleSessionName("windrow")
                    .externalId(externalId.isEmpty() ? null : externalId))
        .build();
  }
}
