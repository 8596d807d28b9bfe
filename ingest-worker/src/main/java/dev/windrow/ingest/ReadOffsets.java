package dev.windrow.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.windrow.table.position.OffsetRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * How far a worker has read its partitions, and what the table held for them at its last commit.
 */
final class ReadOffsets {
  private final Map<Integer, Long> stored;
  private final Map<Integer, OffsetAndMetadata> next;
  private Map<Integer, OffsetAndMetadata> start;
  private Map<Integer, Long> founding;

  ReadOffsets(Resumption from) {
    stored = new HashMap<>(from.stored().offsets());
    next = new TreeMap<>(from.offsets());
    start = Map.copyOf(next);
    founding = from.founding();
  }

  /** Moves past these records, which are in order within each partition. */
  void pass(List<ConsumerRecord<byte[], byte[]>> records) {
    for (int i = 0; i < records.size(); i++) {
      ConsumerRecord<byte[], byte[]> record = records.get(i);
      boolean beginsRun = i == 0 || records.get(i - 1).partition() != record.partition();
      if (beginsRun && record.offset() < requireNonNull(next.get(record.partition())).offset()) {
        throw new IllegalStateException(
            "The consumer went back to offset %d of partition %d."
                .formatted(record.offset(), record.partition()));
      }
      if (i + 1 == records.size() || records.get(i + 1).partition() != record.partition()) {
        next.put(
            record.partition(),
            new OffsetAndMetadata(record.offset() + 1, record.leaderEpoch(), ""));
      }
    }
  }

  void moveTo(Map<Integer, OffsetAndMetadata> offsets) {
    next.putAll(offsets);
  }

  boolean hasMoved() {
    return next.entrySet().stream()
        .anyMatch(at -> at.getValue().offset() != requireNonNull(start.get(at.getKey())).offset());
  }

  /** Where the next commit's records begin. */
  Map<Integer, Long> starts() {
    return start.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, at -> at.getValue().offset()));
  }

  /** The next commit's ranges. An unmoved partition has one too, which keeps its lag fresh. */
  List<OffsetRange> ranges(TopicState topic) {
    Map<Integer, OffsetAndMetadata> ends = new TreeMap<>();
    founding.forEach((partition, offset) -> ends.put(partition, new OffsetAndMetadata(offset)));
    ends.putAll(next);
    List<OffsetRange> ranges = new ArrayList<>();
    ends.forEach(
        (partition, end) ->
            ranges.add(
                new OffsetRange(
                    partition,
                    Stream.ofNullable(stored.get(partition)).mapToLong(Long::longValue).findFirst(),
                    end.offset(),
                    end.leaderEpoch().stream().mapToInt(Integer::intValue).findFirst(),
                    topic.lagOf(Map.of(partition, end)))));
    return ranges;
  }

  /** Notes that the table has taken the {@link #ranges}, and returns this worker's offsets. */
  Map<Integer, OffsetAndMetadata> committed() {
    next.forEach((partition, end) -> stored.put(partition, end.offset()));
    founding = Map.of();
    start = Map.copyOf(next);
    return start;
  }
}
