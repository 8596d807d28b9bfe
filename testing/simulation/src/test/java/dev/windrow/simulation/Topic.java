package dev.windrow.simulation;

import dev.windrow.client.TableSpec;
import dev.windrow.table.Table;
import dev.windrow.table.position.PositionReader;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * A topic that gains a record in each partition every so often, until the storm ends.
 *
 * @param generation how often it has been deleted and created again
 * @param repeatsKeys whether a few keys recur in all its partitions, with values in no order
 */
record Topic(int generation, long createdAt, boolean repeatsKeys) {
  static final String NAME = "events";
  static final List<Integer> PARTITIONS = List.of(0, 1, 2);
  static final Schema SCHEMA =
      SchemaBuilder.record("row")
          .fields()
          .requiredString("id")
          .requiredLong("value")
          .requiredString("part")
          .endRecord();

  private static final int MILLIS_PER_RECORD = 1500;

  String id() {
    return Integer.toString(generation);
  }

  TableSpec tableSpec() {
    return repeatsKeys ? TableSpec.of(SCHEMA, "id").orderBy("value") : TableSpec.of(SCHEMA);
  }

  long endAt(long millis) {
    return Math.max(0, Math.min(millis, IngestSimulation.STORM_MILLIS) - createdAt)
        / MILLIS_PER_RECORD;
  }

  /** A bad record's partition value can name no folder. */
  static boolean isBad(long offset) {
    return offset % 7 == 3;
  }

  /** The row of a record. No two have the same value. */
  Reader.Row row(int partition, long offset) {
    long unique = (generation * 1000L + offset) * PARTITIONS.size() + partition;
    if (!repeatsKeys) {
      return new Reader.Row("r" + unique, unique);
    }
    // New keys keep coming, so that two workers often insert the same one.
    SplittableRandom random = new SplittableRandom(unique);
    return new Reader.Row(
        "k" + (offset / 2 + random.nextInt(3)), random.nextInt(100) * 100_000L + unique);
  }

  GenericRecord record(int partition, long offset) {
    Reader.Row row = row(partition, offset);
    return new GenericRecordBuilder(SCHEMA)
        .set("id", row.key())
        .set("value", row.value())
        .set("part", isBad(offset) ? "line\nbreak" : row.key().hashCode() % 2 == 0 ? "a" : "b")
        .build();
  }

  /** The rows of the records before the position that the table has now. */
  Map<String, Long> rowsBeforePosition(World world) {
    Table table = world.faultless().open(Disk.LOCATION);
    Map<String, Long> rows = new TreeMap<>();
    new PositionReader()
        .read(table, table.readTimeline())
        .in(NAME)
        .offsets()
        .forEach(
            (partition, until) ->
                LongStream.range(0, until)
                    .filter(offset -> !isBad(offset))
                    .mapToObj(offset -> row(partition, offset))
                    .forEach(row -> rows.merge(row.key(), row.value(), Math::max)));
    return rows;
  }
}
