package dev.windrow.ingest.format;

import dev.windrow.client.input.RowBuilder;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Each record's value is one row. */
record PlainFormat(Encoding encoding) implements RecordFormat {
  @Override
  public void add(
      ConsumerRecord<byte[], byte[]> record,
      RowBuilder rows,
      List<ConsumerRecord<byte[], byte[]>> neighbours) {
    if (encoding instanceof JsonEncoding && rows.tryAddJson(record.value())) {
      return;
    }
    Datum value = encoding.read(record.value(), record);
    if (!value.isNull()) {
      rows.add(value.asRow(rows::column), () -> encoding.sample(neighbours, Function.identity()));
    }
  }
}
