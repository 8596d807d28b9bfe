package dev.windrow.client.write;

import dev.windrow.client.Operation;
import dev.windrow.client.input.Input;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.key.KeyFormatDetector;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSchema;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import org.apache.avro.generic.GenericRecord;

/**
 * Writes as a streaming job does: a commit that stays pending while small files are added to it.
 * The demo and the tests make their tables with it. Not thread-safe.
 */
public final class SmallFileWriter implements AutoCloseable {
  private final Table table;
  private final InputRequirements needs;
  private final RewriteThreads workers = new RewriteThreads(1);
  private final BulkInsert insert;

  /** Puts the commit on the timeline. */
  public SmallFileWriter(Table table) {
    WriteSnapshot snapshot = WriteSnapshot.forWrite(table, TableOperation.INSERT);
    if (snapshot.bucketIndex().isPresent()) {
      throw KeyScheme.refusal(
          table, "it has a bucket index, and takes no files outside its buckets");
    }
    TableSchema schema = snapshot.schema();
    this.table = table;
    this.needs = InputRequirements.wholeRows(schema.avro(), table.properties().keyFields());
    KeyScheme scheme = KeyFormatDetector.of(table, schema, snapshot::allSlices);
    RewriteSettings engine = RewriteSettings.from(table.settings());
    this.insert =
        new BulkInsert(
            new WriteContext(
                table,
                Operation.BULK_INSERT,
                schema,
                schema,
                scheme,
                engine,
                workers,
                CommitAnnex.NONE));
    insert.begin();
  }

  public InstantTime time() {
    return insert.begin();
  }

  /** Adds rows of the table's schema, as one new file in each of their partitions. */
  public void addFiles(Iterable<? extends GenericRecord> rows) {
    try (InputReader reader =
        InputReader.open(List.of(Input.records(rows)), needs, table.settings(), workers)) {
      reader.forEachBatch(insert::add);
    }
    insert.rollFiles();
  }

  public InstantTime commit() {
    return new InstantTime(insert.commit().instant());
  }

  /** Rolls the commit back, unless it has completed. */
  @Override
  public void close() {
    try (workers) {
      insert.close();
    }
  }
}
