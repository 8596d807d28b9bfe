package dev.windrow.connectors.dynamodb;

import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/**
 * The items of a table of locks, in the form that Amazon's lock client gives them. Each write has a
 * condition, and a new random version.
 */
final class LockItems {
  private static final String KEY = "key";
  private static final String OWNER = "ownerName";
  private static final String LEASE = "leaseDuration";
  private static final String VERSION = "recordVersionNumber";
  private static final Duration CREATION_POLL = Duration.ofMillis(500);

  private final Settings settings;
  private final DynamoDbClient client;
  private final String table;

  /** A lock that somebody has taken. It is free once its version has stood for its lease. */
  record Item(String owner, String version, Duration lease, boolean isReleased) {}

  LockItems(Settings settings) {
    this.settings = settings;
    this.client = DynamoDbClients.of(settings);
    this.table = settings.get(DynamoDbSettings.TABLE);
  }

  /** Creates the table if it is missing, as Hudi does. */
  Optional<Item> read(String key) {
    try {
      Map<String, AttributeValue> item =
          client.getItem(get -> get.tableName(table).key(keyOf(key)).consistentRead(true)).item();
      return item.isEmpty() ? Optional.empty() : Optional.of(parse(key, item));
    } catch (ResourceNotFoundException missing) {
      createTable();
      return Optional.empty();
    }
  }

  /** Takes a lock if it is still as it was last read. */
  boolean take(String key, Optional<Item> last, String owner, Duration lease) {
    PutItemRequest.Builder put = put(key, owner, lease);
    if (last.isPresent()) {
      put.conditionExpression(VERSION + " = :last")
          .expressionAttributeValues(text(":last", last.get().version));
    } else {
      put.conditionExpression("attribute_not_exists(#key)")
          .expressionAttributeNames(Map.of("#key", KEY));
    }
    return holds(() -> client.putItem(put.build()));
  }

  /** An owner's name serves one holding only. So a renewal whose reply was lost can be repeated. */
  boolean renew(String key, String owner, Duration lease) {
    PutItemRequest put =
        put(key, owner, lease)
            .conditionExpression(OWNER + " = :owner")
            .expressionAttributeValues(text(":owner", owner))
            .build();
    return holds(() -> client.putItem(put));
  }

  /** Leaves another owner's lock alone, and then returns false. */
  boolean release(String key, String owner) {
    return holds(
        () ->
            client.deleteItem(
                delete ->
                    delete
                        .tableName(table)
                        .key(keyOf(key))
                        .conditionExpression(OWNER + " = :owner")
                        .expressionAttributeValues(text(":owner", owner))));
  }

  private PutItemRequest.Builder put(String key, String owner, Duration lease) {
    return PutItemRequest.builder()
        .tableName(table)
        .item(
            Map.of(
                KEY, AttributeValue.fromS(key),
                OWNER, AttributeValue.fromS(owner),
                LEASE, AttributeValue.fromS(Long.toString(lease.toMillis())),
                VERSION, AttributeValue.fromS(UUID.randomUUID().toString())));
  }

  private Item parse(String key, Map<String, AttributeValue> item) {
    UnaryOperator<String> field =
        name -> Optional.ofNullable(item.get(name)).map(AttributeValue::s).orElse("");
    if (field.apply(VERSION).isEmpty() || !field.apply(LEASE).matches("\\d{1,15}")) {
      throw new TransientException(
          "The item %s of the DynamoDB table %s is not a lock in Hudi's format. Stop the table's writers and delete it."
              .formatted(key, table));
    }
    return new Item(
        field.apply(OWNER),
        field.apply(VERSION),
        Duration.ofMillis(Long.parseLong(field.apply(LEASE))),
        item.containsKey("isReleased"));
  }

  private void createTable() {
    String billing = settings.get(DynamoDbSettings.BILLING_MODE);
    CreateTableRequest.Builder create =
        CreateTableRequest.builder()
            .tableName(table)
            .billingMode(billing)
            .keySchema(KeySchemaElement.builder().attributeName(KEY).keyType(KeyType.HASH).build())
            .attributeDefinitions(
                AttributeDefinition.builder()
                    .attributeName(KEY)
                    .attributeType(ScalarAttributeType.S)
                    .build());
    if (billing.equals("PROVISIONED")) {
      create.provisionedThroughput(
          units ->
              units
                  .readCapacityUnits((long) settings.get(DynamoDbSettings.READ_CAPACITY))
                  .writeCapacityUnits((long) settings.get(DynamoDbSettings.WRITE_CAPACITY)));
    }
    try {
      client.createTable(create.build());
    } catch (ResourceInUseException expected) {
      // Another writer is creating it too.
    }
    Duration patience = settings.get(DynamoDbSettings.CREATION_WAIT);
    client
        .waiter()
        .waitUntilTableExists(
            describe -> describe.tableName(table),
            polls ->
                polls
                    .backoffStrategyV2(BackoffStrategy.fixedDelayWithoutJitter(CREATION_POLL))
                    .maxAttempts((int) patience.dividedBy(CREATION_POLL) + 1));
  }

  private static boolean holds(Runnable conditionalWrite) {
    try {
      conditionalWrite.run();
      return true;
    } catch (ConditionalCheckFailedException refused) {
      return false;
    }
  }

  private static Map<String, AttributeValue> keyOf(String key) {
    return text(KEY, key);
  }

  private static Map<String, AttributeValue> text(String name, String value) {
    return Map.of(name, AttributeValue.fromS(value));
  }
}
