package dev.windrow.ingest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.header.Header;

/**
 * What one poll gave.
 *
 * @param nextOffsets where its partitions go on, past any markers and aborted records
 * @param bytes the heap that the records take
 */
record Fetched(
    List<ConsumerRecord<byte[], byte[]>> records,
    Map<Integer, OffsetAndMetadata> nextOffsets,
    long bytes) {
  private static final int BYTES_PER_RECORD = 200;

  static Fetched of(ConsumerRecords<byte[], byte[]> polled) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(polled.count());
    long bytes = 0;
    for (ConsumerRecord<byte[], byte[]> record : polled) {
      records.add(record);
      bytes += bytesOf(record);
    }
    Map<Integer, OffsetAndMetadata> next = new HashMap<>();
    polled.nextOffsets().forEach((partition, offset) -> next.put(partition.partition(), offset));
    return new Fetched(records, next, bytes + BYTES_PER_RECORD);
  }

  static long bytesOf(ConsumerRecord<byte[], byte[]> record) {
    long bytes =
        (long) BYTES_PER_RECORD + record.serializedKeySize() + record.serializedValueSize();
    for (Header header : record.headers()) {
      bytes += BYTES_PER_RECORD + (header.value() == null ? 0 : header.value().length);
    }
    return bytes;
  }

  boolean isEmpty() {
    return records.isEmpty() && nextOffsets.isEmpty();
  }
}
