package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingProblem;
import dev.windrow.table.settings.TableSettings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link LockProvider} that a table's writers use, from their own settings. */
public final class TableLocks {
  public static final String HUDI_PACKAGE = "org.apache.hudi.client.transaction.lock.";

  /** These guard one JVM at most, so beside them Windrow's processes need a lock of their own. */
  private static final Set<String> UNSHARED =
      Set.of("", "InProcessLockProvider", "NoopLockProvider");

  private static final NavigableMap<String, LockProvider> PROVIDERS = new TreeMap<>();

  static {
    ServiceLoader.load(LockProvider.class, LockProvider.class.getClassLoader())
        .forEach(provider -> PROVIDERS.putIfAbsent(provider.name(), provider));
  }

  private TableLocks() {}

  /** The setting that chooses a provider, and those that the providers declare. */
  public static List<Setting<?>> settings() {
    Stream<Setting<?>> own = PROVIDERS.values().stream().flatMap(lock -> lock.settings().stream());
    return Stream.concat(Stream.of(TableSettings.LOCK_PROVIDER), own).distinct().toList();
  }

  /** Refuses a lock that Windrow cannot take, or whose settings are incomplete or another's. */
  public static void requireKnownProvider(Table table) {
    lockOf(table);
  }

  /** Whether the settings name a lock that a writer in another process could take too. */
  public static boolean isShared(Table table) {
    return !UNSHARED.contains(providerName(table));
  }

  /** The settings that make a Hudi writer take the lock that Windrow takes. */
  public static Map<String, String> writerSettings(Table table) {
    return lockOf(table).writerSettings();
  }

  /** Whether a Windrow process, alive or dead, holds a lock that does not end by itself. */
  public static boolean isHeldByWindrow(Table table) {
    LockProvider provider = providerOf(table);
    return provider != null && provider.isHeldByWindrow(table);
  }

  /** Keeps every earlier holder of the lock from publishing. Run it before breaking a lock. */
  public static void fence(Table table) {
    Transaction.discardDrafts(table.storage());
  }

  static TableLock acquire(Table table, Duration wait) {
    LockProvider.Lock lock = lockOf(table);
    table.storage().requireAtomicCreate();
    return lock.acquire(wait);
  }

  private static String providerName(Table table) {
    // The whole name counts, since a class of the same name in another package may lock anything.
    String name = table.settings().get(TableSettings.LOCK_PROVIDER);
    return name.startsWith(HUDI_PACKAGE) ? name.substring(HUDI_PACKAGE.length()) : name;
  }

  private static @Nullable LockProvider providerOf(Table table) {
    if (isShared(table)) {
      return PROVIDERS.get(providerName(table));
    }
    return PROVIDERS.get(FileSystemLock.suits(table) ? FileSystemLock.NAME : StorageLock.NAME);
  }

  private static LockProvider.Lock lockOf(Table table) {
    table.settings().requireSafeFor(SettingProblem.Stops.CHANGING);
    LockProvider provider = providerOf(table);
    if (provider == null) {
      throw new WindrowException(
          "Windrow cannot serve %s: it cannot take the lock %s that %s names. It shares Hudi's %s."
              .formatted(
                  table.location(),
                  table.settings().get(TableSettings.LOCK_PROVIDER),
                  TableSettings.LOCK_PROVIDER.key(),
                  PROVIDERS.keySet().stream()
                      .map(name -> name.replaceFirst(".*\\.", ""))
                      .sorted(Comparator.reverseOrder())
                      .collect(Collectors.joining(", "))
                      .replaceFirst("(.*),", "$1 and")));
    }
    return provider.lockOf(table);
  }
}
