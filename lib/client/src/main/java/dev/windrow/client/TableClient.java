package dev.windrow.client;

import dev.windrow.client.input.Input;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.write.TableServices;
import dev.windrow.client.write.WriteRunner;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/**
 * Writes and reads the rows of one table. It holds nothing open and caches nothing, and threads may
 * share it. An expected failure is a {@link WindrowException} whose message names place and cause.
 */
public final class TableClient {
  private final Tables tables;
  private final String location;
  private final TableServices services;

  /** Programs get a client from {@code EmbeddedClient} instead. */
  public TableClient(Tables tables, String location, TableServices services) {
    this.tables = tables;
    this.location = tables.open(location).location();
    this.services = services;
  }

  /** The table's folder, as Hadoop spells it. */
  public String location() {
    return location;
  }

  /** The table's columns now, without Hudi's five meta columns. */
  public Schema schema() {
    Table table = tables.open(location);
    return TableSchema.current(table, table.readTimeline()).avro();
  }

  /** Writes records as one commit. Their fields are matched to the table's columns by name. */
  public Commit write(Operation operation, Iterable<? extends GenericRecord> rows) {
    return write(operation, Input.records(rows));
  }

  /**
   * Writes all the inputs as one commit, or nothing. An interrupt rolls the commit back, unless it
   * has completed, and stays set on the thread.
   *
   * @throws WriteConflictException if another commit changed the same rows or files meanwhile
   */
  public Commit write(Operation operation, Input... inputs) {
    Table table = tables.open(location);
    services.beforeWrite(table);
    Commit commit = new WriteRunner(table, operation, services).run(List.of(inputs));
    if (!Interrupts.isPending()) {
      services.afterCommit(table, new InstantTime(commit.instant()));
    }
    return commit;
  }

  /** Drops and expires partitions, and previews those and overwrites. */
  public PartitionClient partitions() {
    return new PartitionClient(tables, location, services);
  }

  /** Decides which files a query reads. Later commits do not change the result. */
  public Scan read(Query query) {
    return new Scan(ReadPlan.of(tables.open(location), query));
  }
}
