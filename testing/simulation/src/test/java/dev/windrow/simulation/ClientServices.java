package dev.windrow.simulation;

import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.write.TableServices;
import dev.windrow.embedded.InlineServices;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.InstantTime;
import java.util.Map;
import java.util.TreeMap;

/** What a client needs of the services, which run in processes of their own. */
record ClientServices() implements TableServices {
  static TableClient clientOf(Tables tables) {
    return new TableClient(tables, Disk.LOCATION, new ClientServices());
  }

  /** The rows that Windrow's client reads. */
  static Map<String, Long> read(World world, Tables tables) {
    Map<String, Long> rows = new TreeMap<>();
    clientOf(tables)
        .read(Query.snapshot())
        .forEach(
            row ->
                world.scheduler.require(
                    rows.put(row.get("id").toString(), (Long) row.get("value")) == null,
                    "Windrow reads a row twice.",
                    row));
    return rows;
  }

  @Override
  public void makeWay(Table table, InstantTime plan) {
    new InlineServices().makeWay(table, plan);
  }

  @Override
  public void cancel(Table table, InstantTime plan) {
    new InlineServices().cancel(table, plan);
  }

  @Override
  public void finish(Table table, InstantTime plan) {
    new InlineServices().finish(table, plan);
  }
}
