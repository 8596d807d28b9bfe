package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.Table;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.position.Progress;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Rollback;
import dev.windrow.table.transaction.Transaction;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The pending writes of workers whose records another worker has committed since. They can never
 * complete, so they are rolled back without waiting for their heartbeats to expire.
 */
final class SupersededWrites {
  private static final Logger LOG = LoggerFactory.getLogger(SupersededWrites.class);
  private static final String KEY = "windrow.ingest.from";

  private SupersededWrites() {}

  /** The inflight file's metadata for a write that starts at these offsets. */
  static Map<String, String> announce(Map<Integer, Long> from) {
    return Map.of(KEY, Json.toTree(new TreeMap<>(from)).toString());
  }

  /**
   * Rolls back the writes that a completed commit has passed. Takes the lock only if there are any.
   */
  static void rollBack(Table table, Timeline timeline, Progress committed) {
    for (TimelineInstant write : timeline.pendingChanges()) {
      if (write.state() == State.INFLIGHT && isPassed(timeline.metadata(write), committed)) {
        try (Transaction transaction =
            Transaction.begin(table, table.settings().get(TableSettings.LOCK_WAIT))) {
          if (table.readTimeline().isPending(write.time())) {
            LOG.warn(
                "Rolling back the {} {} of {}, whose records another worker has committed.",
                write.action().word(),
                write.time(),
                table.location());
            Rollback.run(transaction, write.time());
          }
        }
      }
    }
  }

  private static boolean isPassed(CommitMetadata pending, Progress committed) {
    try {
      JsonNode from = Json.parseObject(pending.extra().getOrDefault(KEY, "{}").getBytes(UTF_8));
      return committed.ranges().stream()
          .anyMatch(
              range ->
                  from.path(Integer.toString(range.partition())).asLong(Long.MAX_VALUE)
                      < range.until());
    } catch (MalformedException unknown) {
      return false;
    }
  }
}
