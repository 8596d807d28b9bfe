package dev.windrow.ingest;

import dev.windrow.table.failure.TransientException;
import java.util.Map;
import java.util.SortedMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** A topic's id, and the offsets that each of its partitions holds, at one moment. */
record TopicState(String name, String id, SortedMap<Integer, Bounds> partitions) {
  /**
   * @param earliest the first offset that is still kept
   * @param stable the end of what can be read, which is before any open transaction
   * @param end the offset that the next record gets
   */
  record Bounds(long earliest, long stable, long end) {}

  /**
   * Throws if the topic has been deleted and made again, so that its offsets name other records.
   */
  void requireSameAs(TopicState now) {
    if (!id.equals(now.id)) {
      throw new TransientException(
          "The topic %s was deleted and made again while it was read.".formatted(name));
    }
  }

  /** How many readable offsets lie past these positions. */
  long lagOf(Map<Integer, OffsetAndMetadata> positions) {
    long lag = 0;
    for (Map.Entry<Integer, OffsetAndMetadata> position : positions.entrySet()) {
      Bounds bounds = partitions.get(position.getKey());
      lag += bounds == null ? 0 : Math.max(0, bounds.stable() - position.getValue().offset());
    }
    return lag;
  }
}
