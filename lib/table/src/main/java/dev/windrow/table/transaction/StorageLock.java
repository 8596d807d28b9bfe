package dev.windrow.table.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.storage.VersionedFiles;
import dev.windrow.table.storage.VersionedFiles.Version;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Windrow's side of Hudi's storage-based lock: a lease in one JSON object, which is never deleted
 * and changes only by conditional writes.
 *
 * @param location of the table, for messages
 */
record StorageLock(VersionedFiles files, String location, Platform platform, Duration lease)
    implements LockProvider.Lock {
  static final String NAME = "StorageBasedLockProvider";

  private static final String PATH = ".hoodie/.locks/table_lock.json";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Hudi waits this long past the end of a lease, in case clocks differ. */
  private static final long CLOCK_DRIFT_MILLIS = 500;

  private static final Duration RETRY = Duration.ofMillis(200);
  private static final int RENEWALS_PER_LEASE = 5;

  /** The object's content under Hudi's names, and the version that it was read from. */
  private record Lease(boolean expired, long validUntil, String owner, Version version) {}

  /** Needs storage that can replace a file conditionally. */
  public static final class Provider implements LockProvider {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public Lock lockOf(Table table) {
      if (table.storage() instanceof VersionedFiles files) {
        return new StorageLock(
            files, table.location(), table.platform(), table.settings().get(TableSettings.LEASE));
      }
      throw new WindrowException(
          "Windrow cannot serve %s: it takes the %s only on S3. Use the ZookeeperBasedLockProvider."
              .formatted(table.location(), NAME));
    }
  }

  @Override
  public TableLock acquire(Duration wait) {
    String owner = "windrow-" + platform.randomUuid();
    Instant start = platform.now();
    for (long triesLeft = wait.dividedBy(RETRY); ; triesLeft--) {
      Optional<Lease> last = read();
      boolean isFree =
          last.isEmpty()
              || last.get().expired()
              || now() > last.get().validUntil() + CLOCK_DRIFT_MILLIS;
      if (isFree && take(last, owner)) {
        return new Held(owner);
      }
      // The count ends the wait if the clock steps back, and the clock does if tries are slow.
      if (triesLeft <= 0 || platform.now().isAfter(start.plus(wait))) {
        throw new TransientException(
            "Another process holds the table lock %s/%s. If it has died, its lease will run out."
                .formatted(location, PATH));
      }
      platform.sleep(RETRY);
    }
  }

  /** A write that is refused or fails may have landed on an earlier try. */
  private boolean take(Optional<Lease> last, String owner) {
    try {
      return write(last, owner, false) || heldBy(owner).isPresent();
    } catch (StorageException failure) {
      boolean hasLanded = heldBy(owner).isPresent();
      if (hasLanded || failure.isContention()) {
        return hasLanded;
      }
      throw failure;
    }
  }

  @Override
  public Map<String, String> writerSettings() {
    return Map.of(TableSettings.LOCK_PROVIDER.key(), TableLocks.HUDI_PACKAGE + NAME);
  }

  private Optional<Lease> heldBy(String owner) {
    return read().filter(last -> last.owner().equals(owner) && !last.expired());
  }

  private Optional<Lease> read() {
    return files.readVersion(PATH).map(this::parse);
  }

  private Lease parse(Version version) {
    try {
      JsonNode json = JSON.readTree(version.content().array());
      if (json.path("expired").isBoolean()
          && json.path("validUntil").isIntegralNumber()
          && json.path("owner").isTextual()) {
        return new Lease(
            json.path("expired").asBoolean(),
            json.path("validUntil").asLong(),
            json.path("owner").asText(),
            version);
      }
      throw new IOException("A field is missing");
    } catch (IOException malformed) {
      throw new TransientException(
          "The table lock %s/%s is not in Hudi's format. Stop the table's writers and delete it."
              .formatted(location, PATH),
          malformed);
    }
  }

  private boolean write(Optional<Lease> last, String owner, boolean expired) {
    String json =
        JSON.createObjectNode()
            .put("expired", expired)
            .put("validUntil", now() + lease.toMillis())
            .put("owner", owner)
            .toString();
    return files.replace(PATH, last.map(Lease::version), json.getBytes(UTF_8));
  }

  private long now() {
    return platform.now().toEpochMilli();
  }

  private final class Held implements TableLock {
    private final String owner;
    private final Platform.Repetition renewal;

    /** The lease as it was last read, unless it has been rewritten since. */
    private Optional<Lease> lastRead = Optional.empty();

    Held(String owner) {
      this.owner = owner;
      this.renewal = platform.repeat(lease.dividedBy(RENEWALS_PER_LEASE), () -> rewrite(false));
    }

    /** Rewrites take turns, or a renewal could make the release miss its condition. */
    private synchronized void rewrite(boolean expired) {
      Optional<Lease> known = lastRead;
      lastRead = Optional.empty();
      if (known.isPresent() && write(known, owner, expired)) {
        return;
      }
      Optional<Lease> own = heldBy(owner);
      if (own.isPresent()) {
        write(own, owner, expired);
      }
    }

    /** A lease that has run out does not count, since anyone may take it at any moment. */
    @Override
    public synchronized boolean isStillHeld() {
      lastRead = heldBy(owner);
      return lastRead.filter(own -> now() < own.validUntil()).isPresent();
    }

    @Override
    public void close() {
      renewal.close();
      rewrite(true);
    }
  }
}
