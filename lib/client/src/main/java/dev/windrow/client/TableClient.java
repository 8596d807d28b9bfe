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
import dev.windrow.table.undo.Savepoint;
import dev.windrow.table.undo.Savepoints;
import dev.windrow.table.undo.Undo;
import dev.windrow.table.undo.UndoPlan;
import java.util.List;
import java.util.Optional;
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

  /**
   * Saves the table's present rows from cleaning and archival, so that it can be restored to them.
   */
  public Savepoint savepoint() {
    return Savepoints.create(tables.open(location), Optional.empty());
  }

  /** Saves the state after an earlier commit, unless its files have been cleaned away. */
  public Savepoint savepoint(String instant) {
    return Savepoints.create(tables.open(location), Optional.of(new InstantTime(instant)));
  }

  /** Deletes a commit's savepoint. Returns false if it has none. */
  public boolean deleteSavepoint(String instant) {
    return Savepoints.delete(tables.open(location), new InstantTime(instant));
  }

  /** What {@link #restore} would remove. It changes nothing, and throws what that would throw. */
  public UndoPlan planRestore(String savepoint) {
    return Undo.planRestore(tables.open(location), new InstantTime(savepoint));
  }

  /** What {@link #rollback} would remove. It changes nothing, and throws what that would throw. */
  public UndoPlan planRollback(String instant) {
    return Undo.planRollback(tables.open(location), new InstantTime(instant));
  }

  /**
   * Carries out a plan, and returns what was done. Refuses to lose a write that it does not name.
   */
  public UndoPlan apply(UndoPlan plan) {
    return Undo.apply(tables.open(location), plan);
  }

  /**
   * Goes back to a savepoint, and deletes all later writes for good. If it fails, call it again.
   */
  public UndoPlan restore(String savepoint) {
    return apply(planRestore(savepoint));
  }

  /** Undoes a failed write, or the latest completed one. If it fails, call it again. */
  public UndoPlan rollback(String instant) {
    return apply(planRollback(instant));
  }
}
