package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.client.input.Input;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Seeded batches of changes, in which every key has a random history of its own: updates, late
 * rows, ties, nulls, placeholders and deletes. A batch has each key once, as Spark fixes no order
 * in one.
 */
final class ChangeStream {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int KEYS = Integer.getInteger("windrow.history.keys", 160);
  private static final String UNAVAILABLE = "__debezium_unavailable_value";
  private static final String COLUMNS =
      "id string, city string, day bigint, ts bigint, note string, amount int, tags array<int>,"
          + " place struct<x:int,y:string>, Op string, _change_operation_type string, _event_lsn"
          + " bigint, _event_seq string, _event_bin_file string, _event_pos bigint,"
          + " _hoodie_is_deleted boolean";

  private final Random random;
  private final Payload payload;
  private int batches;

  ChangeStream(Payload payload) {
    long seed = Long.getLong("windrow.history.seed", 1);
    this.random = new Random(31 * seed + payload.name().hashCode());
    this.payload = payload;
  }

  /** The first batch has most keys and no deletes. Later ones also bring the other keys. */
  List<ObjectNode> next() {
    boolean isFirst = batches++ == 0;
    return IntStream.range(0, KEYS)
        .filter(key -> isFirst ? key % 8 != 0 : random.nextInt(5) < 3)
        .mapToObj(key -> change(key, !isFirst && key % 8 != 0 && random.nextInt(6) == 0))
        .toList();
  }

  private ObjectNode change(int key, boolean deletes) {
    int file = random.nextInt(2);
    // As text, 10 is below 9.
    int position = 9 + random.nextInt(3);
    ObjectNode row =
        JSON.createObjectNode()
            .put("id", "key-" + key)
            .put("city", key % 3 == 0 ? "oslo" : "lima")
            .put("day", 1_709_251_200L + key % 2 * 82_800L)
            .put("ts", 1 + random.nextInt(4))
            .put("Op", deletes && payload == Payload.DMS ? "D" : "U")
            .put(
                "_change_operation_type",
                deletes && (payload == Payload.POSTGRES || payload == Payload.MYSQL) ? "d" : "u")
            .put("_event_lsn", 1 + random.nextInt(4))
            .put("_event_seq", "0000%d.%d".formatted(file, position))
            .put("_event_bin_file", "bin.0000" + file)
            .put("_event_pos", position);
    row.put(
        "_hoodie_is_deleted",
        deletes
            && row.get("Op").asText().equals("U")
            && row.get("_change_operation_type").asText().equals("u"));
    if (random.nextInt(3) > 0) {
      row.put("note", random.nextInt(3) == 0 ? UNAVAILABLE : "note-" + batches);
    }
    if (random.nextBoolean()) {
      row.put("amount", random.nextInt(3));
    }
    if (random.nextBoolean()) {
      IntStream.range(0, random.nextInt(3)).forEach(row.putArray("tags")::add);
    }
    if (random.nextBoolean()) {
      row.putObject("place").put(random.nextBoolean() ? "x" : "unset", batches).without("unset");
    }
    return row;
  }

  static String query(List<ObjectNode> batch) {
    return "select /*+ coalesce(1) */ inline(from_json('%s', 'array<struct<%s>>'))"
        .formatted(JSON.createArrayNode().addAll(batch), COLUMNS);
  }

  static Input input(List<ObjectNode> batch) {
    return Input.stream(
        "batch.jsonl",
        new ByteArrayInputStream(
            batch.stream().map(ObjectNode::toString).collect(joining("\n")).getBytes(UTF_8)));
  }
}
