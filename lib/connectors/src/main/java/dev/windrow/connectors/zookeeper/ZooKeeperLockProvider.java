package dev.windrow.connectors.zookeeper;

import dev.windrow.connectors.lock.LockSettings;
import dev.windrow.connectors.lock.PathHashes;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.LockProvider;
import dev.windrow.table.transaction.TableLocks;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.curator.utils.PathUtils;

/** Finds the place in ZooKeeper that each of Hudi's two providers locks. */
abstract class ZooKeeperLockProvider implements LockProvider {
  static final Setting<String> URL =
      Setting.text(
          "hoodie.write.lock.zookeeper.url",
          "",
          "The servers of the ZooKeeper lock, as HOST:PORT with commas between.");
  static final Setting<String> BASE_PATH =
      Setting.text(
          "hoodie.write.lock.zookeeper.base_path",
          "",
          "The node below which ZookeeperBasedLockProvider locks.");
  static final Setting<String> LOCK_KEY =
      Setting.text(
          "hoodie.write.lock.zookeeper.lock_key",
          "",
          "The lock's name below that node. Empty means the table's name.");
  static final Setting<Duration> CONNECT_WAIT =
      Setting.count(
              "hoodie.write.lock.zookeeper.connection_timeout_ms",
              "15000",
              "How long to wait for a connection to ZooKeeper.")
          .map(Duration::ofMillis);

  @Override
  public List<Setting<?>> settings() {
    return List.of(URL, BASE_PATH, LOCK_KEY, CONNECT_WAIT);
  }

  /** Locks the node that the settings name. */
  public static final class Named extends ZooKeeperLockProvider {
    @Override
    public String name() {
      return "ZookeeperBasedLockProvider";
    }

    @Override
    public Lock lockOf(Table table) {
      String base = required(table, BASE_PATH);
      String given = table.settings().get(LOCK_KEY);
      String key = given.isEmpty() ? table.properties().name() : given;
      String path = base + "/" + key;
      try {
        PathUtils.validatePath(path);
      } catch (IllegalArgumentException invalid) {
        throw new WindrowException(
            "Windrow cannot serve %s: its lock %s, from %s and %s, is no ZooKeeper path. %s."
                .formatted(
                    table.location(), path, BASE_PATH.key(), LOCK_KEY.key(), invalid.getMessage()),
            invalid);
      }
      return lock(table, Stream.of(path), Map.of(BASE_PATH.key(), base, LOCK_KEY.key(), key));
    }
  }

  /** Locks the nodes that Hudi derives from the table's path. */
  public static final class Implicit extends ZooKeeperLockProvider {
    @Override
    public String name() {
      return "ZookeeperBasedImplicitBasePathLockProvider";
    }

    @Override
    public Lock lockOf(Table table) {
      return lock(table, PathHashes.of(table).map("/tmp/%s/lock_key"::formatted), Map.of());
    }
  }

  Lock lock(Table table, Stream<String> paths, Map<String, String> place) {
    String servers = required(table, URL);
    Map<String, String> settings = new TreeMap<>(place);
    settings.put(TableSettings.LOCK_PROVIDER.key(), TableLocks.HUDI_PACKAGE + name());
    settings.put(URL.key(), servers);
    return new ZooKeeperLock(
        servers,
        new TreeSet<>(paths.toList()),
        table.settings().get(TableSettings.LEASE),
        table.settings().get(CONNECT_WAIT),
        settings);
  }

  private static String required(Table table, Setting<String> setting) {
    return LockSettings.required(table, "ZooKeeper", setting);
  }
}
