package dev.windrow.client.write;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.input.Input;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.key.KeyFormatDetector;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Interrupts;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** One write, from its inputs to its commit. */
public record WriteRunner(Table table, Operation operation, TableServices services) {

  public Commit run(List<Input> inputs) {
    try {
      return write(inputs);
    } catch (RuntimeException failure) {
      if (!Interrupts.isPending() || failure instanceof PendingCommit.UnknownOutcomeException) {
        throw failure;
      }
      throw new WindrowException(
          "The write to %s was interrupted, and nothing was committed.".formatted(table.location()),
          failure);
    }
  }

  /** Runs the checks that do not depend on the rows, in every partition, and writes nothing. */
  public void check() {
    WriteSnapshot snapshot = prepare().snapshot();
    snapshot.allSlices();
    try (RewriteThreads workers = new RewriteThreads(1)) {
      snapshot.bucketIndex().ifPresent(index -> new BucketLayout(table, snapshot, index, workers));
    }
  }

  /** What a write learns from the table before it reads its inputs. */
  private record Preparation(
      WriteSnapshot snapshot, Optional<MergeRules> rules, KeyScheme stored) {}

  private Preparation prepare() {
    WriteSnapshot snapshot =
        WriteSnapshot.forWrite(
            table, looksForKeys() ? TableOperation.UPSERT : TableOperation.INSERT);
    return new Preparation(
        snapshot,
        looksForKeys() || snapshot.bucketIndex().isPresent()
            ? Optional.of(MergeRules.of(table))
            : Optional.empty(),
        KeyFormatDetector.of(table, snapshot.schema(), snapshot::allSlices));
  }

  private Commit write(List<Input> inputs) {
    Preparation known = prepare();
    WriteSnapshot snapshot = known.snapshot();
    Optional<MergeRules> rules = known.rules();
    RewriteSettings engine = RewriteSettings.from(table.settings());
    try (RewriteThreads workers = new RewriteThreads(engine.threads());
        InputReader reader =
            InputReader.open(inputs, needs(snapshot, rules), table.settings(), workers)) {
      TableSchema schema =
          operation == Operation.DELETE
              ? snapshot.schema()
              : snapshot.schema().evolvedTo(reader.schema());
      if (schema.ids().isPresent() && !schema.equals(snapshot.schema())) {
        throw KeyScheme.refusal(
            table,
            "the rows would change its columns, which under schema-on-read only Hudi can give ids."
                + " Use ALTER TABLE first");
      }
      KeyScheme scheme = known.stored().over(table, FileSchema.of(schema.avro()));
      WriteContext context =
          new WriteContext(table, operation, snapshot.schema(), schema, scheme, engine, workers);
      if (operation == Operation.BULK_INSERT && rules.isEmpty()) {
        try (BulkInsert insert = new BulkInsert(context)) {
          reader.forEachBatch(insert::add);
          return insert.commit();
        }
      }
      try (IncomingRows changes =
          new IncomingRows(context, rules, FileSchema.of(reader.schema()))) {
        reader.forEachBatch(changes::add);
        return new RoutedWrite(context, changes, services).commit(snapshot);
      }
    }
  }

  private boolean looksForKeys() {
    return operation == Operation.UPSERT || operation == Operation.DELETE;
  }

  private InputRequirements needs(WriteSnapshot snapshot, Optional<MergeRules> rules) {
    Schema schema = snapshot.schema().avro();
    List<String> keys = table.properties().keyFields();
    List<String> partitions = table.properties().partitionFields();
    if (operation == Operation.DELETE) {
      return InputRequirements.only(schema, keys, partitions);
    }
    List<String> ordering =
        rules.filter(MergeRules::byEventTime).map(MergeRules::orderingFields).orElse(List.of());
    return InputRequirements.wholeRows(
        schema, Stream.of(keys, partitions, ordering).flatMap(List::stream).distinct().toList());
  }
}
