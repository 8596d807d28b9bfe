package dev.windrow.connectors.hive;

import dev.windrow.connectors.lock.LockSettings;
import dev.windrow.table.Table;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.LockProvider;
import dev.windrow.table.transaction.TableLocks;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the table in a Hive metastore that Hudi's provider locks. */
public final class MetastoreLockProvider implements LockProvider {
  private static final String KIND = "Hive metastore";
  private static final String LOCK = "hoodie.write.lock.hivemetastore.";
  private static final String SERVER = "thrift://([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+]):\\d{1,5}/?";
  private static final Setting<String> URIS =
      Setting.text(
              LOCK + "uris",
              "",
              "The servers of the Hive metastore lock, as thrift://HOST:PORT with commas between.")
          .requiring(
              text -> SettingParsers.list(text).stream().allMatch(MetastoreLockProvider::isServer),
              "a list of thrift://HOST:PORT");
  private static final Setting<String> DATABASE =
      nameSetting("database", "The database of the table that it locks.");
  private static final Setting<String> TABLE =
      nameSetting("table", "The name of that table in the metastore.");

  @Override
  public String name() {
    return "org.apache.hudi.hive.transaction.lock.HiveMetastoreBasedLockProvider";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(URIS, DATABASE, TABLE);
  }

  @Override
  public Lock lockOf(Table table) {
    return locate(table);
  }

  @Override
  public boolean isHeldByWindrow(Table table) {
    return !locate(table).ownLocks().isEmpty();
  }

  private MetastoreLock locate(Table table) {
    Map<String, String> advice = new TreeMap<>(Map.of(TableSettings.LOCK_PROVIDER.key(), name()));
    Stream.of(URIS, DATABASE, TABLE)
        .forEach(setting -> advice.put(setting.key(), LockSettings.required(table, KIND, setting)));
    Settings settings = table.settings();
    return new MetastoreLock(
        new Metastore(
            SettingParsers.list(settings.get(URIS)).stream().map(URI::create).toList(),
            settings.get(DATABASE),
            settings.get(TABLE)),
        table.platform(),
        settings.get(TableSettings.LEASE),
        () -> TableLocks.fence(table),
        advice);
  }

  private static boolean isServer(String text) {
    return text.matches(SERVER) && URI.create(text).getHost() != null;
  }

  /** Hive 2 pastes these names into its SQL, so they must have no quote. */
  private static Setting<String> nameSetting(String key, String help) {
    return Setting.text(LOCK + key, "", help)
        .requiring(name -> name.matches("[^'\\\\]*"), "a name without quotes or backslashes");
  }
}
