package dev.windrow.connectors.hive;

import dev.windrow.connectors.hive.Metastore.Claim;
import dev.windrow.connectors.lock.SilenceWatch;
import dev.windrow.table.Platform;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.transaction.LockProvider;
import dev.windrow.table.transaction.TableLock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Hudi's Hive metastore lock: an exclusive lock on a table, outside any transaction. A metastore
 * ends a dead holder's lock only after minutes, or never. So Windrow's locks state their lease, and
 * Windrow ends one of its own that has been silent for that long.
 *
 * @param fence runs before a lock is ended, since the next holder may be Hudi, which fences nobody
 */
record MetastoreLock(
    Metastore metastore,
    Platform platform,
    Duration lease,
    Runnable fence,
    Map<String, String> writerSettings)
    implements LockProvider.Lock {
  /** The name of a lock's agent, with the format's version. The lease follows, in milliseconds. */
  private static final String AGENT = "windrow lock 1 ";

  private static final SilenceWatch SILENCE = new SilenceWatch();
  private static final Duration RETRY = Duration.ofMillis(200);
  private static final int RENEWALS_PER_LEASE = 5;

  @Override
  public TableLock acquire(Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    Claim claim = metastore.lock(AGENT + lease.toMillis());
    Held held = new Held(claim.id());
    try {
      for (; !claim.isAcquired(); claim = metastore.check(claim.id())) {
        if (!endAbandoned(claim.id())) {
          if (System.nanoTime() - deadline >= 0) {
            throw new TransientException(
                "Another process holds the table lock %s.".formatted(metastore.place()));
          }
          platform.sleep(RETRY);
        }
      }
      return held;
    } catch (RuntimeException failure) {
      try (held) {
        throw failure;
      }
    }
  }

  /** The locks of Windrow's processes, alive or dead. */
  List<Metastore.Shown> ownLocks() {
    return metastore.locks().stream()
        .filter(lock -> lock.agent().matches(AGENT + "\\d{1,15}"))
        .toList();
  }

  /** Returns whether it has ended a lock. */
  private boolean endAbandoned(long waiting) {
    List<Metastore.Shown> silent =
        ownLocks().stream().filter(lock -> lock.id() != waiting && isSilent(lock)).toList();
    if (silent.isEmpty()) {
      return false;
    }
    fence.run();
    ownLocks().stream().filter(silent::contains).forEach(lock -> metastore.unlock(lock.id()));
    return true;
  }

  private boolean isSilent(Metastore.Shown lock) {
    Duration silence =
        SILENCE.of(metastore.place() + " " + lock.id(), Long.toString(lock.lastHeartbeat()));
    return silence.toMillis() > Long.parseLong(lock.agent().substring(AGENT.length()));
  }

  private final class Held implements TableLock {
    private final long id;
    private final Platform.Repetition renewal;

    Held(long id) {
      this.id = id;
      this.renewal =
          platform.repeat(lease.dividedBy(RENEWALS_PER_LEASE), () -> metastore.heartbeat(id));
    }

    @Override
    public boolean isStillHeld() {
      return metastore.heartbeat(id);
    }

    @Override
    public void close() {
      renewal.close();
      metastore.unlock(id);
    }
  }
}
