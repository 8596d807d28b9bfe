package dev.windrow.ingest.format;

import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.RowBuilder;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a record means for a table. A bad record is a {@link BadRowException}. */
interface RecordFormat {
  /**
   * Adds a record's rows, which may be none. Its value is not null.
   *
   * @param neighbours the records around it, whose values help to choose the type of a new column
   */
  void add(
      ConsumerRecord<byte[], byte[]> record,
      RowBuilder rows,
      List<ConsumerRecord<byte[], byte[]>> neighbours);

  /** Stores what the format has to know after a restart. */
  default void beforeCommit() {}
}
