package dev.windrow.ingest;

import dev.windrow.services.staging.Staging;
import dev.windrow.table.Backoff;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.StorageEntry;
import java.time.Duration;
import java.time.Instant;

/**
 * Lets the workers that upsert into one table commit in the order in which they asked. Without
 * turns, a worker with quick commits could make a slower one lose every conflict.
 *
 * <p>A turn only saves work. The conflict check under the table lock keeps the rows right, so it
 * does no harm if two workers both take it to be their turn.
 */
final class CommitTurn implements AutoCloseable {
  static final String FOLDER = Staging.ROOT + "/ingest-turns";
  private static final Backoff LOOKS = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(1));
  private static final int BEATS_PER_LEASE = 4;

  /**
   * A worker whose commit hangs keeps its ticket fresh, and must not hold up the others for ever.
   */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final Table table;
  private final Duration lease;
  private final String ticket;
  private final Platform.Repetition heartbeat;

  /** Joins the queue, with an empty file whose name begins with the time. */
  CommitTurn(Table table) {
    Platform platform = table.platform();
    this.table = table;
    this.lease = table.settings().get(TableSettings.LEASE);
    this.ticket = platform.now().toEpochMilli() + "-" + platform.randomUuid();
    String path = pathOf(ticket);
    table.storage().createIfAbsent(path, new byte[0]);
    this.heartbeat =
        platform.repeat(lease.dividedBy(BEATS_PER_LEASE), () -> table.storage().touch(path));
  }

  void await() {
    Instant since = table.platform().now();
    for (int looks = 1; !isFirst() && !table.platform().isStale(since, LONGEST_WAIT); looks++) {
      table.platform().sleep(LOOKS.after(looks));
    }
  }

  /** Whether no live ticket is older than this one. It deletes the tickets of dead workers. */
  boolean isFirst() {
    boolean isFirst = true;
    for (StorageEntry other : table.storage().list(FOLDER)) {
      if (other.name().compareTo(ticket) >= 0) {
        continue;
      }
      if (table.platform().isStale(other.modified(), lease)) {
        table.storage().delete(pathOf(other.name()));
      } else {
        isFirst = false;
      }
    }
    return isFirst;
  }

  private static String pathOf(String ticket) {
    return FOLDER + "/" + ticket;
  }

  @Override
  public void close() {
    heartbeat.close();
    try {
      Interrupts.runDeferred(() -> table.storage().delete(pathOf(ticket)));
    } catch (TransientException failure) {
      // The ticket goes stale, and the next worker deletes it.
    }
  }
}
