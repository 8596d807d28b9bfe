package dev.windrow.connectors.dynamodb;

import dev.windrow.connectors.dynamodb.LockItems.Item;
import dev.windrow.connectors.lock.SilenceWatch;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Platform;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.LockProvider;
import dev.windrow.table.transaction.TableLock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Hudi's DynamoDB lock. A holder keeps changing its item's version, and whoever has seen one
 * version for the item's whole lease may take it.
 *
 * @param keys the items to hold, sorted so that two holders of several cannot block each other
 */
record DynamoDbLock(
    Settings settings,
    Platform platform,
    SortedSet<String> keys,
    Map<String, String> writerSettings)
    implements LockProvider.Lock {
  private static final SilenceWatch SILENCE = new SilenceWatch();
  private static final Duration RETRY = Duration.ofMillis(200);
  private static final int RENEWALS_PER_LEASE = 5;

  @Override
  public TableLock acquire(Duration wait) {
    Held held = explained(Held::new);
    long deadline = System.nanoTime() + wait.toNanos();
    try {
      keys.forEach(key -> explained(() -> held.take(key, deadline, wait)));
      return held;
    } catch (RuntimeException failure) {
      try {
        Interrupts.runDeferred(held::close);
      } catch (TransientException leftToExpire) {
        failure.addSuppressed(leftToExpire);
      }
      throw failure;
    }
  }

  /** Names the table of locks for people. */
  private String place() {
    String endpoint = settings.get(DynamoDbSettings.ENDPOINT);
    return "the DynamoDB table %s %s"
        .formatted(
            settings.get(DynamoDbSettings.TABLE),
            endpoint.isEmpty() ? "in " + DynamoDbSettings.regionIn(settings) : "at " + endpoint);
  }

  private <T> T explained(Supplier<T> requests) {
    try {
      return requests.get();
    } catch (SdkException failure) {
      Interrupts.check();
      throw new TransientException(
          "Cannot use the table lock in %s: %s.".formatted(place(), failure.getMessage()), failure);
    }
  }

  private final class Held implements TableLock {
    private final LockItems items = new LockItems(settings);
    private final String owner = "windrow-" + platform.randomUuid();
    private final Duration lease = settings.get(TableSettings.LEASE);

    /** The keys that it holds, or may hold although the reply was lost. */
    private final Set<String> taken = new ConcurrentSkipListSet<>();

    private final Platform.Repetition renewal =
        platform.repeat(lease.dividedBy(RENEWALS_PER_LEASE), () -> taken.forEach(this::renew));

    /**
     * Hudi's wait is as long as its lease, and so ends just before a dead holder's lock is free. So
     * the first holder is outwaited while it stays silent, if that takes twice the wait at most.
     */
    boolean take(String key, long deadline, Duration wait) {
      Optional<Item> first = items.read(key);
      for (Optional<Item> item = first; ; item = items.read(key)) {
        if (item.filter(own -> own.owner().equals(owner)).isPresent()) {
          return taken.add(key);
        }
        if (item.map(other -> isFree(key, other)).orElse(true)) {
          taken.add(key);
          if (items.take(key, item, owner, lease)) {
            return true;
          }
          taken.remove(key);
          continue;
        }
        boolean mayBeDead =
            item.equals(first) && item.get().lease().compareTo(wait.multipliedBy(2)) <= 0;
        if (System.nanoTime() - deadline >= 0 && !mayBeDead) {
          throw new TransientException(
              "Another process holds the table lock %s in %s. If it has died, its lease will run out."
                  .formatted(key, place()));
        }
        platform.sleep(RETRY);
      }
    }

    private boolean isFree(String key, Item item) {
      return item.isReleased()
          || SILENCE.of(place() + " " + key, item.version()).compareTo(item.lease()) > 0;
    }

    private boolean renew(String key) {
      return explained(() -> items.renew(key, owner, lease));
    }

    /** It renews the lock, so that a whole lease is left for the step that follows. */
    @Override
    public boolean isStillHeld() {
      return keys.stream().allMatch(this::renew);
    }

    @Override
    public void close() {
      renewal.close();
      taken.forEach(key -> explained(() -> items.release(key, owner)));
    }
  }
}
