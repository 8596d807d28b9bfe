package dev.windrow.events.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.MessageCodec;
import dev.windrow.events.RewriteTask;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class TaskBacklogTest {
  private static final long GIB = 1L << 30;

  private final TaskBacklog backlog = new TaskBacklog();
  private final long[] ends = new long[2];

  private void fetch(int partition, String table, long bytes) {
    fetch(
        partition,
        table,
        MessageCodec.encode(new RewriteTask(table, new InstantTime("1"), 0, bytes)));
  }

  private void fetch(int partition, String key, byte[] value) {
    TopicPartition place = new TopicPartition("tasks", partition);
    ConsumerRecord<String, byte[]> record =
        new ConsumerRecord<>("tasks", partition, ends[partition]++, key, value);
    backlog.add(
        new ConsumerRecords<>(
            Map.of(place, List.of(record)), Map.of(place, new OffsetAndMetadata(ends[partition]))));
  }

  /** The next task's table, and the offset that is committed after it. */
  private String next() {
    ConsumerRecords<String, byte[]> batch = backlog.next();
    return batch.iterator().next().key()
        + " "
        + batch.nextOffsets().values().iterator().next().offset();
  }

  @Test
  void smallTableWaitsForOneGroupOfAHugePlanAndNoOffsetPassesAWaitingTask() {
    IntStream.range(0, 3).forEach(group -> fetch(0, "huge", 2 * GIB));
    assertThat(next()).isEqualTo("huge 1");

    fetch(0, "small", 1000);

    assertThat(List.of(next(), next(), next())).containsExactly("small 1", "huge 2", "huge 4");
    assertThat(backlog.next()).isEmpty();
  }

  @Test
  void steadyStreamOfSmallTasksDoesNotStarveAHugeOne() {
    fetch(0, "huge", GIB);
    int before = 0;
    fetch(1, "small0", GIB / 10);
    while (next().startsWith("small") && before < 100) {
      fetch(1, "small" + ++before, GIB / 10);
    }

    assertThat(before).isBetween(9, 10);
  }

  @Test
  void revokedTasksAreLeftToTheirNextOwnerAndMalformedOnesAreHandedOn() {
    fetch(0, "revoked", 1);
    fetch(1, "garbage", new byte[] {1, 2, 3});
    fetch(1, "tombstone", null);

    backlog.drop(List.of(new TopicPartition("tasks", 0)));

    assertThat(List.of(next(), next())).containsExactly("garbage 1", "tombstone 2");
    assertThat(backlog.size()).isZero();
  }
}
