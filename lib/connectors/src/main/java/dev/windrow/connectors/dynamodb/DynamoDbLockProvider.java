package dev.windrow.connectors.dynamodb;

import dev.windrow.connectors.lock.LockSettings;
import dev.windrow.connectors.lock.PathHashes;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.LockProvider;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the items in DynamoDB that each of Hudi's two providers locks. */
abstract class DynamoDbLockProvider implements LockProvider {
  private static final String PACKAGE = "org.apache.hudi.aws.transaction.lock.";

  @Override
  public List<Setting<?>> settings() {
    return DynamoDbSettings.ALL;
  }

  /** Locks the item that the settings name. */
  public static final class Named extends DynamoDbLockProvider {
    @Override
    public String name() {
      return PACKAGE + "DynamoDBBasedLockProvider";
    }

    @Override
    public Lock lockOf(Table table) {
      String given = table.settings().get(DynamoDbSettings.PARTITION_KEY);
      String key = given.isEmpty() ? table.properties().name() : given;
      return lock(table, Stream.of(key), Map.of(DynamoDbSettings.PARTITION_KEY.key(), key));
    }
  }

  /** Locks the items that Hudi derives from the table's path. */
  public static final class Implicit extends DynamoDbLockProvider {
    @Override
    public String name() {
      return PACKAGE + "DynamoDBBasedImplicitPartitionKeyLockProvider";
    }

    @Override
    public Lock lockOf(Table table) {
      return lock(table, PathHashes.of(table), Map.of());
    }
  }

  Lock lock(Table table, Stream<String> keys, Map<String, String> place) {
    Settings settings = table.settings();
    Map<String, String> advice = new TreeMap<>(place);
    advice.put(TableSettings.LOCK_PROVIDER.key(), name());
    advice.put(
        DynamoDbSettings.TABLE.key(),
        LockSettings.required(table, "DynamoDB", DynamoDbSettings.TABLE));
    advice.put(DynamoDbSettings.REGION.key(), DynamoDbSettings.regionIn(settings));
    advice.put(DynamoDbSettings.ENDPOINT.key(), settings.get(DynamoDbSettings.ENDPOINT));
    advice.values().removeIf(String::isEmpty);
    return new DynamoDbLock(settings, table.platform(), new TreeSet<>(keys.toList()), advice);
  }
}
