package dev.windrow.cli.rows;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.work.RewriteThreads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** Prints one JSON object for each row. All threads format, and the calling one writes in order. */
final class JsonLinesPrinter {
  /** About so many bytes of values are formatted by one task. */
  private static final int TASK_BYTES = 512 << 10;

  private static final int TASKS_PER_THREAD = 6;

  private final Schema type;
  private final RowOutput output;
  private final RewriteThreads workers;
  private final Deque<Supplier<ByteArrayOutputStream>> started = new ArrayDeque<>();
  private final Deque<ByteArrayOutputStream> spare = new ArrayDeque<>();

  JsonLinesPrinter(Schema type, RowOutput output, RewriteThreads workers) {
    this.type = type;
    this.output = output;
    this.workers = workers;
  }

  void print(RowBatch batch) {
    long bytes =
        batch.schema().leaves().stream()
            .map(leaf -> batch.column(leaf.index()))
            .mapToLong(column -> (long) column.entries * Long.BYTES + column.stringBytes())
            .sum();
    int step =
        (int)
            Math.max(
                1, Math.min(batch.rows(), (long) TASK_BYTES * batch.rows() / Math.max(1, bytes)));
    for (int from = 0; from < batch.rows(); from += step) {
      int first = from;
      int count = Math.min(step, batch.rows() - from);
      ByteArrayOutputStream lines =
          Objects.requireNonNullElseGet(spare.poll(), ByteArrayOutputStream::new);
      started.add(
          workers.start(
              () -> format(batch.select(IntStream.range(first, first + count).toArray()), lines)));
      // Rows can be far larger than a task is meant to be, and then fewer are held.
      writeUntil(bytes / batch.rows() > TASK_BYTES ? 0 : TASKS_PER_THREAD * workers.threads());
    }
  }

  void finish() {
    writeUntil(0);
  }

  private void writeUntil(int tasksLeft) {
    while (started.size() > tasksLeft) {
      ByteArrayOutputStream lines = started.remove().get();
      output.write(lines);
      if (lines.size() <= 8 * TASK_BYTES) {
        lines.reset();
        spare.add(lines);
      }
    }
  }

  private ByteArrayOutputStream format(RowBatch batch, ByteArrayOutputStream lines) {
    RecordAssembler values = new RecordAssembler(batch, type);
    JsonField[] fields =
        type.getFields().stream()
            .map(field -> JsonField.of(field, batch.schema(), values))
            .toArray(JsonField[]::new);
    try (JsonGenerator json = RowValues.JSON.createGenerator(lines)) {
      for (int row = 0; row < batch.rows(); row++) {
        json.writeStartObject();
        for (JsonField field : fields) {
          field.writeNext(json);
        }
        json.writeEndObject();
        json.writeRaw('\n');
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return lines;
  }
}
