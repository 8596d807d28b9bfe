package dev.windrow.ingest;

import dev.windrow.table.position.Position;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Where a worker goes on.
 *
 * @param stored the table's position, which the next commit must still find
 * @param offsets where each of the worker's partitions is read from
 * @param founding for a table without a position, where every partition starts. The first commit
 *     stores them all, so that later on a partition without an offset is known to be new.
 * @param losses the accepted losses that lie between {@code stored} and {@code offsets}
 * @param needsCommit whether to store the offsets before any record is read
 */
record Resumption(
    TopicState topic,
    Position stored,
    Map<Integer, OffsetAndMetadata> offsets,
    Map<Integer, Long> founding,
    List<OffsetLoss> losses,
    boolean needsCommit) {

  /** Whether other workers have some of the topic's partitions. */
  boolean isShared() {
    return offsets.size() < topic.partitions().size();
  }
}
