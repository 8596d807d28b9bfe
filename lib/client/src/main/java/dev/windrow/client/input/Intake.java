package dev.windrow.client.input;

import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.record.RecordShredder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.work.Workers;
import dev.windrow.table.settings.Settings;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** The inputs of one write, as batches of one schema. */
public final class Intake implements AutoCloseable {
  private final List<Input> inputs;
  private final Schema schema;

  private Intake(List<Input> inputs, Schema schema) {
    this.inputs = inputs;
    this.schema = schema;
  }

  public static Intake open(List<Input> inputs, Needs needs, Settings settings, Workers workers) {
    return new Intake(inputs, needs.schema());
  }

  /** The schema that was asked for, with what the inputs add to it. */
  public Schema schema() {
    return schema;
  }

  /** Gives the rows once, in their order. Each batch is the consumer's to keep. */
  public void forEachBatch(Consumer<InputBatch> action) {
    for (Input input : inputs) {
      RecordShredder shredder = new RecordShredder(FileSchema.of(schema));
      long count = 0;
      for (Iterator<? extends GenericRecord> records = input.records.iterator();
          records.hasNext(); ) {
        GenericRecord record = records.next();
        shredder.addRow(record);
        count++;
        if (shredder.isFull() || !records.hasNext()) {
          RowBatch batch = shredder.drain();
          long first = count - batch.rows() + 1;
          action.accept(
              new InputBatch(
                  batch,
                  row -> "Record " + (first + row),
                  column -> record.hasField(column.split("\\.", -1)[0])));
        }
      }
    }
  }

  @Override
  public void close() {}
}
