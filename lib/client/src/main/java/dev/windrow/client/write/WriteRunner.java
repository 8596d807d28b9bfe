package dev.windrow.client.write;

import dev.windrow.client.Commit;
import dev.windrow.client.Operation;
import dev.windrow.client.input.Input;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.client.replace.ReplaceResult;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;

/** One write, from its inputs to its commit. */
public record WriteRunner(Table table, Operation operation, TableServices services) {
  /** What is done with a write's rows once they can be read. */
  private interface Step<T> {
    T take(WritePreparation known, WriteContext context, InputReader reader);
  }

  public Commit run(List<Input> inputs) {
    return operation.overwrites()
        ? overwrite(inputs).commit().orElseThrow()
        : withRows(inputs, this::write);
  }

  public ReplaceResult<ReplacePlan> overwrite(List<Input> inputs) {
    return withRows(
        inputs, (known, context, reader) -> new Overwrite(known, context, services).run(reader));
  }

  /** Reads and checks all rows, and writes nothing. */
  public ReplacePlan previewOverwrite(List<Input> inputs) {
    return withRows(
        inputs,
        (known, context, reader) -> new Overwrite(known, context, services).preview(reader));
  }

  /** Runs the checks that do not depend on the rows, in every partition, and writes nothing. */
  public void check() {
    WritePreparation known = WritePreparation.of(table, operation);
    known.detectScheme();
    WriteSnapshot snapshot = known.snapshot();
    snapshot.allSlices();
    try (RewriteThreads workers = new RewriteThreads(1)) {
      snapshot
          .bucketIndex()
          .ifPresent(index -> new BucketLayout(table, operation, snapshot, index, workers));
    }
  }

  private <T> T withRows(List<Input> inputs, Step<T> step) {
    try {
      WritePreparation known = WritePreparation.of(table, operation);
      KeyScheme scheme = known.detectScheme();
      try (RewriteThreads workers =
              new RewriteThreads(RewriteSettings.from(table.settings()).threads());
          InputReader reader =
              InputReader.open(inputs, known.requirements(), table.settings(), workers)) {
        Schema columns =
            operation == Operation.DELETE ? known.snapshot().schema().avro() : reader.schema();
        return step.take(known, known.context(columns, scheme, workers, CommitAnnex.NONE), reader);
      }
    } catch (RuntimeException failure) {
      if (!Interrupts.isPending() || failure instanceof PendingCommit.UnknownOutcomeException) {
        throw failure;
      }
      throw new WindrowException(
          "The write to %s was interrupted, and nothing was committed.".formatted(table.location()),
          failure);
    }
  }

  private Commit write(WritePreparation known, WriteContext context, InputReader reader) {
    if (known.streams()) {
      try (BulkInsert insert = new BulkInsert(context)) {
        reader.forEachBatch(insert::add);
        return insert.commit();
      }
    }
    try (IncomingRows changes =
        new IncomingRows(
            context, known.rules(), FileSchema.of(reader.schema()), Optional.empty())) {
      reader.forEachBatch(changes::add);
      return new RoutedWrite(context, changes, services).commit(known.snapshot());
    }
  }
}
