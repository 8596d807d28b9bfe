package dev.windrow.rewrite;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.read.StoredFile;
import dev.windrow.rewrite.record.RecordAssembler;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.storage.Storage;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericRecord;

/** Reads a base file as Avro records, with the conversions of a rewrite. */
public final class BaseFileReader {
  private static final long MAX_LOADED_BYTES = 64L << 20;

  private BaseFileReader() {}

  /**
   * Hands each row to {@code action}, as a new record of the five meta columns and then the
   * table's. Values are in Avro's generic form, and strings are {@link String}.
   */
  public static void forEachRow(
      Storage storage, InputFile file, FileShape shape, Consumer<GenericRecord> action) {
    FileSchema schema = FileSchema.of(shape.tableSchema());
    StoredFile stored = new StoredFile.Opener(storage).open(file.path());
    InputRows input =
        new InputRows(storage, List.of(stored), schema, shape.droppedPartitionValues());
    for (long from = 0; from < input.rows(); ) {
      RowRange range =
          new RowRange(from, input.rows()).longestStart(start -> fitsMemory(input, start));
      List<ColumnBatch> columns =
          schema.leaves().stream().map(leaf -> input.load(leaf, range, () -> {})).toList();
      RecordAssembler records = new RecordAssembler(schema, columns);
      for (; from < range.to(); from++) {
        action.accept(records.next());
      }
    }
  }

  private static boolean fitsMemory(InputRows input, RowRange range) {
    return input.schema().leaves().stream()
            .mapToDouble(leaf -> input.loadedBytes(leaf, range))
            .sum()
        <= MAX_LOADED_BYTES;
  }
}
