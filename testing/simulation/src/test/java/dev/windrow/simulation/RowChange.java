package dev.windrow.simulation;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * One write of Windrow's client, and what it should do to the rows. Keys start with their
 * partition's letter.
 */
record RowChange(Consumer<TableClient> write, Consumer<Map<String, Long>> effect) {
  private static final int KEYS_PER_PARTITION = 6;

  static RowChange any(World world) {
    Dice dice = world.dice;
    String part = dice.oneOf(List.of("a", "b"));
    List<String> keys =
        Stream.generate(() -> part + dice.between(1, KEYS_PER_PARTITION))
            .limit(dice.between(1, 3))
            .distinct()
            .toList();
    long value = world.scheduler.now();
    return switch (dice.between(0, 11)) {
      case 0 -> drop(part);
      case 1 -> overwrite(Operation.INSERT_OVERWRITE, part, keys, value);
      case 2 ->
          dice.chance(0.3)
              ? overwrite(Operation.INSERT_OVERWRITE_TABLE, "", keys, value)
              : drop(part);
      case 3, 4 -> append(List.of(part + dice.uuid()), value);
      default -> upsert(keys, value);
    };
  }

  static RowChange upsert(List<String> keys, long value) {
    return put(Operation.UPSERT, keys, value);
  }

  /** Makes a new file group. The keys must be new. */
  static RowChange append(List<String> keys, long value) {
    return put(Operation.BULK_INSERT, keys, value);
  }

  static RowChange drop(String part) {
    return new RowChange(
        client -> client.partitions().drop(List.of("part=" + part)),
        rows -> rows.keySet().removeIf(key -> key.startsWith(part)));
  }

  static RowChange overwrite(Operation operation, String prefix, List<String> keys, long value) {
    RowChange put = put(operation, keys, value);
    return new RowChange(put.write, drop(prefix).effect.andThen(put.effect));
  }

  private static RowChange put(Operation operation, List<String> keys, long value) {
    List<GenericData.Record> records =
        keys.stream()
            .map(
                key ->
                    new GenericRecordBuilder(Topic.SCHEMA)
                        .set("id", key)
                        .set("value", value)
                        .set("part", key.substring(0, 1))
                        .build())
            .toList();
    return new RowChange(
        client -> client.write(operation, records),
        rows -> keys.forEach(key -> rows.put(key, value)));
  }
}
