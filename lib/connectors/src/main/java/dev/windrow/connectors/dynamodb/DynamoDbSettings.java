package dev.windrow.connectors.dynamodb;

import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Hudi's settings for its DynamoDB lock. */
final class DynamoDbSettings {
  private static final String LOCK = "hoodie.write.lock.dynamodb.";

  static final Setting<String> TABLE =
      Setting.text(
          LOCK + "table",
          "hudi_locks",
          "The DynamoDB table of the lock. It is created if it is missing.");
  static final Setting<String> PARTITION_KEY =
      Setting.text(
          LOCK + "partition_key",
          "",
          "The lock's key in that table. Empty means the Hudi table's name.");
  static final Setting<String> REGION =
      Setting.text(
          LOCK + "region",
          "",
          "The region of that table. Empty means AWS_REGION, or else us-east-1.");
  static final Setting<String> ENDPOINT =
      Setting.text(LOCK + "endpoint_url", "", "The URL of DynamoDB. Empty means the region's.")
          .requiring(
              url -> url.matches("|https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?"), "an http or https URL");
  static final Setting<String> BILLING_MODE =
      Setting.text(
              LOCK + "billing_mode",
              "PAY_PER_REQUEST",
              "How a new table is billed: PAY_PER_REQUEST or PROVISIONED.")
          .requiring(
              Set.of("PAY_PER_REQUEST", "PROVISIONED")::contains, "PAY_PER_REQUEST or PROVISIONED");
  static final Setting<Integer> READ_CAPACITY =
      Setting.integer(LOCK + "read_capacity", "20", "Read units of a new PROVISIONED table.");
  static final Setting<Integer> WRITE_CAPACITY =
      Setting.integer(LOCK + "write_capacity", "10", "Write units of a new PROVISIONED table.");
  static final Setting<Duration> CREATION_WAIT =
      Setting.count(
              LOCK + "table_creation_timeout", "120000", "Milliseconds to wait for a new table.")
          .map(Duration::ofMillis);
  static final Setting<String> ACCESS_KEY =
      Setting.text(
          "hoodie.aws.access.key",
          "",
          "The access key for DynamoDB. Empty means the AWS SDK's usual sources.");
  static final Setting<String> SECRET_KEY =
      Setting.text("hoodie.aws.secret.key", "", "The secret of that key.");
  static final Setting<String> SESSION_TOKEN =
      Setting.text("hoodie.aws.session.token", "", "The token of that key, if it is temporary.");
  static final Setting<String> ROLE =
      Setting.text("hoodie.aws.role.arn", "", "A role to assume for DynamoDB.");
  static final Setting<String> EXTERNAL_ID =
      Setting.text("hoodie.aws.role.external.id", "", "The external id that this role asks for.");

  static final List<Setting<?>> ALL =
      List.of(
          TABLE,
          PARTITION_KEY,
          REGION,
          ENDPOINT,
          BILLING_MODE,
          READ_CAPACITY,
          WRITE_CAPACITY,
          CREATION_WAIT,
          ACCESS_KEY,
          SECRET_KEY,
          SESSION_TOKEN,
          ROLE,
          EXTERNAL_ID);

  private DynamoDbSettings() {}

  static String regionIn(Settings settings) {
    String given = settings.get(REGION);
    return given.isEmpty() ? System.getenv().getOrDefault("AWS_REGION", "us-east-1") : given;
  }
}
