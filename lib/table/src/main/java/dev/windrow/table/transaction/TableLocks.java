package dev.windrow.table.transaction;

import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.WindrowException;
import java.time.Duration;
import java.util.Set;

/** Chooses the lock that a table's writers take. */
public final class TableLocks {
  /** The in-process lock guards one JVM, so beside it Windrow's processes need their own. */
  private static final Set<String> SERVED_BY_FILE_LOCK =
      Set.of("", "FileSystemBasedLockProvider", "InProcessLockProvider");

  private TableLocks() {}

  public static void requireKnownProvider(Table table) {
    String provider = table.settings().get(TableSettings.LOCK_PROVIDER);
    if (!SERVED_BY_FILE_LOCK.contains(provider.substring(provider.lastIndexOf('.') + 1))) {
      throw new WindrowException(
          ("Windrow cannot serve %s: it cannot take the lock %s that %s names. It shares Hudi's"
                  + " FileSystemBasedLockProvider.")
              .formatted(table.location(), provider, TableSettings.LOCK_PROVIDER.key()));
    }
  }

  /** Whether the holder, alive or dead, is a Windrow process. */
  public static boolean isHeldByWindrow(Table table) {
    return lockOf(table).isHeldByWindrow();
  }

  static TableLock acquire(Table table, Duration patience) {
    requireKnownProvider(table);
    LockFile lock = lockOf(table);
    lock.storage().requireAtomicCreate();
    return lock.acquire(patience);
  }

  private static LockFile lockOf(Table table) {
    String folder = table.settings().get(TableSettings.LOCK_PATH);
    return new LockFile(
        folder.isEmpty() ? table.storage() : table.tables().storageAt().apply(folder),
        folder.isEmpty() ? ".hoodie/lock" : "lock",
        table.platform(),
        table.settings().get(TableSettings.LEASE),
        table.settings().get(TableSettings.LOCK_EXPIRY));
  }
}
