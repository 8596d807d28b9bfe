package dev.windrow.ingest.format;

import dev.windrow.client.input.BadRowException;
import dev.windrow.client.input.InputBatch;
import dev.windrow.client.input.InputSettings;
import dev.windrow.client.input.RowBuilder;
import dev.windrow.client.key.Derivation;
import dev.windrow.client.write.IngestMode;
import dev.windrow.rewrite.batch.RowLimit;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableSchema;
import dev.windrow.table.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the records of a topic into batches of a table's rows, and finds each bad record alone, so
 * that none can fail a commit. Not thread-safe.
 */
public final class RecordDecoder {
  private static final Logger LOG = LoggerFactory.getLogger(RecordDecoder.class);
  private static final long MAX_RECORD_BYTES = Math.min(16 << 20, RowLimit.ofHeap().maxBytes());

  /** Summing the columns' sizes for each small record would cost as much as decoding it. */
  private static final int BYTES_BETWEEN_CHECKS = 64 << 10;

  private final String location;
  private final RecordFormat format;
  private final RowBuilder rows;

  private RecordDecoder(String location, RecordFormat format, RowBuilder rows) {
    this.location = location;
    this.format = format;
    this.rows = rows;
  }

  /** Opens the format that the table's settings name, and refuses a table that cannot take it. */
  public static RecordDecoder open(Table table, TableSchema schema, IngestMode mode) {
    Settings settings = table.settings();
    TableProperties properties = table.properties();
    List<String> keys = properties.keyFields();
    List<String> fixed =
        Stream.of(keys, Derivation.partitionSourcesOf(table), properties.orderingFields())
            .flatMap(List::stream)
            .toList();
    // Under schema-on-read only Hudi can give a new column its id.
    boolean evolves = settings.get(InputSettings.EVOLVES) && schema.ids().isEmpty();
    RowBuilder.Rules rules =
        new RowBuilder.Rules(keys, fixed, evolves ? settings.get(FormatSettings.MAX_COLUMNS) : 0);
    Encoding encoding = Encoding.of(settings);
    return new RecordDecoder(
        table.location(),
        settings.get(FormatSettings.FORMAT) == FormatSettings.Format.DEBEZIUM
            ? new DebeziumFormat(table, schema.avro(), mode, encoding)
            : new PlainFormat(encoding),
        new RowBuilder(schema.avro(), rules, settings));
  }

  /**
   * Decodes records. After a {@link TransientException} the same ones may be given again. Any other
   * exception says why the stream cannot go on.
   */
  public Decoded decode(List<ConsumerRecord<byte[], byte[]>> records) {
    Decoded decoded = decodeOnce(records);
    // Batches have one schema, so records that extended it are decoded again from the first.
    while (!decoded.schema().equals(rows.schema())) {
      decoded = decodeOnce(records);
    }
    rows.drainChanges().forEach(change -> LOG.warn("In {}, {}", location, change));
    return decoded;
  }

  /**
   * Must be called before each commit of decoded rows.
   *
   * @throws WriteConflictException if a delete by another worker has outdated one of them. The
   *     records are then to be read again.
   */
  public void beforeCommit() {
    format.beforeCommit();
  }

  private Decoded decodeOnce(List<ConsumerRecord<byte[], byte[]>> records) {
    rows.truncate(0);
    Schema schema = rows.schema();
    List<DecodedRows> batches = new ArrayList<>();
    List<BadRecord> bad = new ArrayList<>();
    int[] origins = new int[records.size() * DebeziumFormat.MAX_ROWS_OF_RECORD];
    int skipped = 0;
    long unchecked = 0;
    for (int index = 0; index < records.size(); index++) {
      ConsumerRecord<byte[], byte[]> record = records.get(index);
      int before = rows.rows();
      try {
        if (record.value() != null) {
          unchecked += checkedSize(record.value());
          format.add(record, rows, records.subList(index, records.size()));
        }
        skipped += rows.rows() == before ? 1 : 0;
      } catch (BadRowException cause) {
        rows.truncate(before);
        bad.add(new BadRecord(index, String.valueOf(cause.getMessage())));
      }
      Arrays.fill(origins, Math.min(before, rows.rows()), rows.rows(), index);
      if (unchecked >= BYTES_BETWEEN_CHECKS) {
        unchecked = 0;
        if (rows.isFull()) {
          batches.add(drain(records, origins));
        }
      }
    }
    if (rows.rows() > 0) {
      batches.add(drain(records, origins));
    }
    return new Decoded(schema, batches, bad, skipped);
  }

  private static int checkedSize(byte[] value) {
    if (value.length > MAX_RECORD_BYTES) {
      throw new BadRowException(
          "it has %d bytes, and the limit is %d".formatted(value.length, MAX_RECORD_BYTES));
    }
    return value.length;
  }

  /** The batch names its rows by partition and offset, and does not keep the records' bytes. */
  private DecodedRows drain(List<ConsumerRecord<byte[], byte[]>> records, int[] origins) {
    int[] own = Arrays.copyOf(origins, rows.rows());
    int[] partitions = new int[own.length];
    long[] offsets = new long[own.length];
    for (int row = 0; row < own.length; row++) {
      partitions[row] = records.get(own[row]).partition();
      offsets[row] = records.get(own[row]).offset();
    }
    String topic = records.get(0).topic();
    IntFunction<String> places =
        row -> "%s-%d, offset %d".formatted(topic, partitions[row], offsets[row]);
    return new DecodedRows(new InputBatch(rows.drain(), places, column -> true), own);
  }
}
