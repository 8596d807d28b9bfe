package dev.windrow.testkit;

import dev.windrow.testkit.ChangeEvents.Event;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * A seeded history of a source table as its topic has it: a snapshot, and then inserts, updates and
 * deletes, of which some come late and some come twice.
 *
 * @param rows the source's rows at the end, each as its id, amount and note with spaces between
 */
public record ChangeHistory(List<Event> events, List<String> rows) {
  private static final int KEYS = 40;

  private record Arrival(int turn, Event event) {}

  public static ChangeHistory of(ChangeEvents.Connector connector, long seed, int changes) {
    ChangeEvents source =
        new ChangeEvents(
            connector,
            Map.of(
                "amount",
                Decimal.builder(2).parameter("connect.decimal.precision", "10").optional().build(),
                "note",
                Schema.OPTIONAL_STRING_SCHEMA));
    Random random = new Random(seed);
    Map<Long, Struct> table = new HashMap<>();
    List<Arrival> arrivals = new ArrayList<>();
    for (long id = 0; id < KEYS / 2; id++) {
      Struct row = source.row(id).put("amount", BigDecimal.valueOf(id, 2)).put("note", "first");
      table.put(id, row);
      arrivals.add(new Arrival(0, source.snapshot(row, 1)));
    }
    for (int turn = 1; turn <= changes; turn++) {
      long id = random.nextInt(KEYS);
      long position = turn + 1L;
      // A value that is left out can only be filled in if the row's changes come in order.
      boolean isInOrder = id % 4 == 0;
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(200_000) - 100_000L, 2);
      Struct row = source.row(id).put("amount", amount).put("note", "note" + turn);
      Struct old = table.put(id, row);
      Event event;
      if (old == null) {
        event = source.create(row, position);
      } else if (random.nextInt(3) == 0) {
        table.remove(id);
        event = source.delete(source.row(id), position);
      } else if (isInOrder
          && connector == ChangeEvents.Connector.POSTGRESQL
          && random.nextBoolean()) {
        row.put("note", old.get("note"));
        event =
            source.update(
                null,
                source.row(id).put("amount", amount).put("note", "__debezium_unavailable_value"),
                position);
      } else {
        event = source.update(null, row, position);
      }
      int fate = isInOrder ? 0 : random.nextInt(5);
      if (fate != 1) {
        arrivals.add(new Arrival(turn, event));
      }
      if (fate == 1 || fate == 2) {
        arrivals.add(new Arrival(turn + random.nextInt(changes), event));
      }
      if (!table.containsKey(id)) {
        arrivals.add(new Arrival(turn, event.tombstone()));
      }
    }
    return new ChangeHistory(
        arrivals.stream()
            .sorted(Comparator.comparingInt(Arrival::turn))
            .map(Arrival::event)
            .toList(),
        table.values().stream()
            .map(row -> row.get("id") + " " + row.get("amount") + " " + row.get("note"))
            .toList());
  }
}
