package dev.windrow.table.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.VersionedFiles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Windrow's side of Hudi's file-system lock. Hudi's file is empty and lasts until it is deleted.
 * Windrow's names its owner and is renewed, so that a dead holder's lock can be broken.
 *
 * @param hudiExpiry the age at which another program's lock is broken; zero for never
 * @param fence runs before a lock is broken, since the next holder may be Hudi, which fences nobody
 */
record FileSystemLock(
    Storage storage,
    String path,
    Platform platform,
    Duration lease,
    Duration hudiExpiry,
    Runnable fence)
    implements LockProvider.Lock {
  static final String NAME = "FileSystemBasedLockProvider";
  private static final String OWNER_PREFIX = "windrow lock 1 ";
  private static final Duration RETRY = Duration.ofMillis(50);
  private static final int RENEWALS_PER_LEASE = 5;

  /** Puts the lock file into the table's {@code .hoodie}, or the folder that the settings name. */
  public static final class Provider implements LockProvider {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public List<Setting<?>> settings() {
      return List.of(TableSettings.LOCK_PATH, TableSettings.LOCK_EXPIRY);
    }

    @Override
    public FileSystemLock lockOf(Table table) {
      if (!suits(table)) {
        throw new WindrowException(
            "Windrow cannot serve %s: Hudi's %s excludes nobody on S3. Use the %s or the ZookeeperBasedLockProvider."
                .formatted(table.location(), NAME, StorageLock.NAME));
      }
      return new FileSystemLock(
          storageOf(table),
          table.settings().get(TableSettings.LOCK_PATH).isEmpty() ? ".hoodie/lock" : "lock",
          table.platform(),
          table.settings().get(TableSettings.LEASE),
          table.settings().get(TableSettings.LOCK_EXPIRY),
          () -> TableLocks.fence(table));
    }

    @Override
    public boolean isHeldByWindrow(Table table) {
      return suits(table) && lockOf(table).holder().orElse("").startsWith(OWNER_PREFIX);
    }
  }

  /** Hudi creates its lock file without a condition, which excludes nobody on an object store. */
  static boolean suits(Table table) {
    return !(storageOf(table) instanceof VersionedFiles);
  }

  private static Storage storageOf(Table table) {
    String folder = table.settings().get(TableSettings.LOCK_PATH);
    return folder.isEmpty() ? table.storage() : table.storageAt(folder);
  }

  @Override
  public TableLock acquire(Duration wait) {
    storage.requireAtomicCreate();
    String owner = OWNER_PREFIX + platform.randomUuid() + " pid " + ProcessHandle.current().pid();
    // The tries are counted, so that a clock that steps back cannot make the wait endless.
    for (long triesLeft = wait.dividedBy(RETRY); ; triesLeft--) {
      breakIfAbandoned();
      if (!storage.exists(path) && storage.createIfAbsent(path, owner.getBytes(UTF_8))) {
        return new Held(
            this, owner, platform.repeat(lease.dividedBy(RENEWALS_PER_LEASE), () -> renew(owner)));
      }
      if (triesLeft <= 0) {
        throw new TransientException(
            ("Another process holds the table lock %s. If no writer is running, one died and left"
                    + " the file behind: delete it.")
                .formatted(storage.locationOf(path)));
      }
      platform.sleep(RETRY);
    }
  }

  @Override
  public Map<String, String> writerSettings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put(TableSettings.LOCK_PROVIDER.key(), TableLocks.HUDI_PACKAGE + NAME);
    settings.put(TableSettings.LOCK_PATH.key(), storage.locationOf(RelativePaths.parent(path)));
    // Without an expiry, a lock whose holder died would block the writers until someone deletes it.
    settings.put(
        TableSettings.LOCK_EXPIRY.key(),
        hudiExpiry.isZero() ? "10" : Long.toString(hudiExpiry.toMinutes()));
    return settings;
  }

  private void breakIfAbandoned() {
    Optional<String> holder = holder();
    if (holder.filter(this::isAbandonedBy).isPresent()) {
      fence.run();
      if (isAbandonedBy(holder.get()) && holder.equals(holder())) {
        storage.delete(path);
      }
    }
  }

  private boolean isAbandonedBy(String holder) {
    Predicate<StorageEntry> isExpired =
        holder.startsWith(OWNER_PREFIX)
            ? file -> platform.isStale(file.modified(), lease)
            : file -> !hudiExpiry.isZero() && platform.isOlderThan(file.modified(), hudiExpiry);
    return storage.stat(path).filter(isExpired).isPresent();
  }

  private Optional<String> holder() {
    return storage.read(path).map(bytes -> new String(bytes, UTF_8));
  }

  private void renew(String owner) {
    if (isHeldBy(owner)) {
      storage.touch(path);
    }
  }

  private boolean isHeldBy(String owner) {
    return holder().filter(owner::equals).isPresent();
  }

  private record Held(FileSystemLock lock, String owner, Platform.Repetition renewal)
      implements TableLock {
    @Override
    public boolean isStillHeld() {
      return lock.isHeldBy(owner);
    }

    @Override
    public void close() {
      renewal.close();
      if (isStillHeld()) {
        lock.storage.delete(lock.path);
      }
    }
  }
}
